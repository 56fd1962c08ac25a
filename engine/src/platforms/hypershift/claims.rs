//! What a HostedCluster takes for itself on the management cluster.

use super::annotations::DISABLE_IGNITION;
use super::cluster_spec::HostedClusterSpec;
use super::services::{Published, Service};
use crate::model::{Key, Metadata};
use crate::read::Known;

pub const NAMESPACE: &str = "control plane namespace";
pub const NODE_PORT: &str = "node port";
/// The folder of the operator's bucket, where it publishes an AWS cluster's OIDC keys.
pub const KEY_STORE: &str = "key store";
pub const INFRA_ID: &str = "infraID";
pub const HOSTNAME: &str = "hostname";

/// Something that only one cluster should have, and the entry of `services` that asks for it, if any.
pub struct ClaimedValue {
    pub key: Key,
    pub entry: Option<Published<()>>,
}

pub fn control_plane_namespace(namespace: &str, name: &str) -> String {
    [namespace, "-", &name.replace('.', "-")].concat()
}

impl HostedClusterSpec {
    /// The names of the services that the control plane cannot do without.
    pub fn needed_services(&self) -> Known<&'static [&'static str]> {
        let needs_oauth = !self.configuration.uses_oidc()? || self.is_on("AWS")?;
        Ok(if needs_oauth {
            &["APIServer", "Konnectivity", "Ignition", "OAuthServer"]
        } else {
            &["APIServer", "Konnectivity", "Ignition"]
        })
    }

    /// The first entry for this service, with its index. HyperShift ignores any later one.
    pub fn service(&self, name: &str) -> Known<Option<(usize, &Service)>> {
        self.services.find(|entry| entry.service.is(name))
    }

    pub fn hostnames(&self) -> Known<Vec<Published<&str>>> {
        let entries = self.services.get()?.iter().enumerate();
        entries.filter_map(|(index, entry)| entry.hostname(index).transpose()).collect()
    }

    /// The node ports that the needed services ask for.
    pub fn fixed_ports(&self, metadata: &Metadata) -> Known<Vec<Published<i64>>> {
        let mut ports = Vec::new();
        for &name in self.needed_services()? {
            if let Some((index, entry)) = self.service(name)?
                && let Some(port) = entry.fixed_port(index)?
                && !(name == "Ignition" && metadata.annotations.has(DISABLE_IGNITION))
            {
                ports.push(port);
            }
        }
        Ok(ports)
    }

    /// Adds what the cluster claims, up to the first field that cannot be read.
    pub fn add_claims(
        &self,
        namespace: &str,
        metadata: &Metadata,
        claims: &mut Vec<ClaimedValue>,
    ) -> Known<()> {
        let mut claim =
            |facet, value: String, entry| claims.push(ClaimedValue { key: Key::new(facet, value), entry });
        let entry = |index, field| Some(Published { index, field, value: () });
        if let Some(name) = metadata.name.text()? {
            claim(NAMESPACE, control_plane_namespace(namespace, name), None);
        }
        if let Some(id) = self.infra_id.text()? {
            claim(INFRA_ID, id.to_owned(), None);
            if self.is_on("AWS")? && self.signing_key.name.text()?.is_none() {
                claim(KEY_STORE, id.to_owned(), None);
            }
        }
        for Published { index, field, value } in self.hostnames()? {
            claim(HOSTNAME, value.to_ascii_lowercase(), entry(index, field));
        }
        if !self.is_on("IBMCloud")? {
            for Published { index, field, value } in self.fixed_ports(metadata)? {
                claim(NODE_PORT, value.to_string(), entry(index, field));
            }
        }
        Ok(())
    }
}
