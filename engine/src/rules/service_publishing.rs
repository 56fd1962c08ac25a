//! A cluster must publish each service that it needs, in a way that its platform takes.
//!
//! ## What it checks
//!
//! `spec.services` needs an entry for APIServer, Konnectivity, Ignition and OAuthServer. With OIDC
//! authentication, only AWS needs the last. The first entry for each must have one of these types:
//!
//! | Service | AWS | Elsewhere |
//! |---|---|---|
//! | APIServer | Route, LoadBalancer | Route, LoadBalancer, NodePort |
//! | Konnectivity | Route | Route, LoadBalancer, NodePort |
//! | OAuthServer | Route | Route, NodePort; on Azure, LoadBalancer |
//! | Ignition | Route | Route, NodePort |
//!
//! - An APIServer Route needs `route.hostname`, unless the cluster is private on Azure or GCP.
//! - No two entries may have the same hostname, and no two needed services the same node port.
//! - A node port must be from 1 to 65535, and `serviceNodePortRange` may not run backwards.
//! - An APIServer node port outside `serviceNodePortRange`, by default 30000-32767, only warns. Operators
//!   from 4.21 stop on it. Another service's node port warns outside 30000-32767, the range that the management
//!   cluster has unless it was widened. IBMCloud is exempt from what concerns ranges.
//! - A Route's hostname warns if it is not a DNS name in lower case.
//!
//! In the checker, a missing entry only warns on KubeVirt, where HyperShift's optional webhook adds it.
//!
//! ## Why
//!
//! The control plane never comes up, and `spec.services` cannot be changed afterwards, except on IBMCloud.
//!
//! ## Example
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//!   services:
//!     - {service: APIServer, servicePublishingStrategy: {type: LoadBalancer}}
//!     - {service: OAuthServer, servicePublishingStrategy: {type: Route}}
//!     - {service: Konnectivity, servicePublishingStrategy: {type: Route}}
//!     - {service: Ignition, servicePublishingStrategy: {type: LoadBalancer}}
//! ```
//!
//! ## Fix
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//!   services:
//!     - {service: APIServer, servicePublishingStrategy: {type: LoadBalancer}}
//!     - {service: OAuthServer, servicePublishingStrategy: {type: Route}}
//!     - {service: Konnectivity, servicePublishingStrategy: {type: Route}}
//!     - {service: Ignition, servicePublishingStrategy: {type: Route}}
//! ```
//!
//! ## Settings
//!
//! None of its own.
//!
//! ## Upstream
//!
//! - HyperShift: [`validateAWSConfig`, `validatePublishingStrategyMapping` and `validateNodePortPortRange`](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/hostedcluster/hostedcluster_controller.go),
//!   and [the control plane's services](https://github.com/openshift/hypershift/blob/3ee96155/control-plane-operator/controllers/hostedcontrolplane/infra/infra.go)

use std::fmt::Display;
use std::hash::Hash;
use std::ops::RangeInclusive;

use super::cluster_settings::bad_value;
use super::{Check, Rule};
use crate::model::{Action, Change, Finding, Report, is_dns_subdomain};
use crate::platforms::hypershift::{
    DISABLE_IGNITION, HostedCluster, HostedClusterSpec, Published, Service, strategy_path,
};
use crate::read::Known;

pub static RULE: Rule =
    Rule { checks: &[&Check::of_state(touches, check)], ..Rule::new("service-publishing", Action::Deny) };

const USUAL_NODE_PORTS: RangeInclusive<i64> = 30000..=32767;

fn touches(old: &HostedCluster, new: &HostedCluster) -> bool {
    let (before, after) = (&old.spec, &new.spec);
    before.services != after.services
        || before.platform != after.platform
        || before.configuration.authentication != after.configuration.authentication
        || before.configuration.network != after.configuration.network
        || old.metadata.annotations.has(DISABLE_IGNITION) != new.metadata.annotations.has(DISABLE_IGNITION)
}

fn check(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let HostedCluster { metadata, spec, .. } = change.object;
    let range = node_port_range(spec, report)?;
    if spec.services.if_present()?.is_none() {
        return Ok(());
    }
    for &name in spec.needed_services()? {
        let checked = match spec.service(name)? {
            Some((index, entry)) => check_entry(spec, name, index, entry, report),
            None => {
                let remedy = format!("add one, with the type {}", allowed_types(spec, name)?.join(" or "));
                let finding = Finding::new("spec.services", format!("there is no entry for {name}"), remedy);
                let may_be_defaulted = change.request.offline.is_some() && spec.is_on("KubeVirt")?;
                report.finding(finding.keyed(name).warn_only_if(may_be_defaulted));
                Ok(())
            }
        };
        report.part(checked);
    }
    let hostnames = spec.hostnames()?;
    report_repeats(&hostnames, "hostname", report);
    for hostname in hostnames.iter().filter(|hostname| hostname.field == "route.hostname") {
        if !is_dns_subdomain(hostname.value) {
            let remedy = "use lower case, with a letter or a digit at each end of each part";
            let finding =
                bad_value(&hostname.path(), hostname.value, "is not a valid host for a Route", remedy);
            report.finding(finding.warn_only());
        }
    }
    let ports = spec.fixed_ports(metadata)?;
    report_repeats(&ports, "node port", report);
    for port in &ports {
        check_port(spec, port, range.as_ref(), report)?;
    }
    Ok(())
}

fn allowed_types(spec: &HostedClusterSpec, service: &str) -> Known<&'static [&'static str]> {
    Ok(match (service, spec.platform.kind.text()?) {
        ("APIServer", Some("AWS")) => &["Route", "LoadBalancer"],
        (_, Some("AWS")) => &["Route"],
        ("APIServer" | "Konnectivity", _) | ("OAuthServer", Some("Azure")) => {
            &["Route", "LoadBalancer", "NodePort"]
        }
        _ => &["Route", "NodePort"],
    })
}

fn check_entry(
    spec: &HostedClusterSpec,
    name: &str,
    index: usize,
    entry: &Service,
    report: &mut Report,
) -> Known<()> {
    let Some(kind) = entry.strategy.kind.text()? else { return Ok(()) };
    let allowed = allowed_types(spec, name)?;
    if !allowed.contains(&kind) {
        let platform = spec
            .platform
            .kind
            .text()?
            .map_or(String::new(), |platform| format!(" on the platform {platform}"));
        let problem = format!("{name} cannot be published as {kind}{platform}");
        let remedy = format!("use {}", allowed.join(" or "));
        report.finding(Finding::new(strategy_path(index, "type"), problem, remedy).keyed((name, kind)));
    } else if (name, kind) == ("APIServer", "Route")
        && entry.strategy.route.hostname.text()?.is_none()
        && !is_private(spec)?
    {
        let path = strategy_path(index, "route.hostname");
        let remedy = "set route.hostname, or use the type LoadBalancer";
        report
            .finding(Finding::new(path, "a Route to the API server needs a hostname", remedy).keyed("route"));
    }
    Ok(())
}

fn is_private(spec: &HostedClusterSpec) -> Known<bool> {
    Ok(match spec.platform.kind.text()? {
        Some("Azure") => {
            spec.platform.azure.get()?.map_or(Ok(false), |azure| azure.topology.is("Private"))?
        }
        Some("GCP") => {
            !spec.platform.gcp.get()?.map_or(Ok(false), |gcp| gcp.endpoint_access.is("PublicAndPrivate"))?
        }
        _ => false,
    })
}

/// The guest cluster's range of node ports. There is none if it cannot be used, or on IBMCloud, where the
/// operator does not look at it.
fn node_port_range(spec: &HostedClusterSpec, report: &mut Report) -> Known<Option<RangeInclusive<i64>>> {
    if spec.is_on("IBMCloud")? {
        return Ok(None);
    }
    let Some(text) = spec.configuration.network.node_port_range.text()? else {
        return Ok(Some(USUAL_NODE_PORTS));
    };
    let range = text.split_once('-').and_then(|(low, high)| Some(low.parse().ok()?..=high.parse().ok()?));
    if range.as_ref().is_some_and(RangeInclusive::is_empty) {
        let path = "spec.configuration.network.serviceNodePortRange";
        report.finding(bad_value(path, text, "runs backwards", "write the lower port first"));
        return Ok(None);
    }
    Ok(range)
}

fn check_port(
    spec: &HostedClusterSpec,
    port: &Published<i64>,
    guest_range: Option<&RangeInclusive<i64>>,
    report: &mut Report,
) -> Known<()> {
    let value = port.value;
    if u16::try_from(value).is_err() {
        let remedy = "use a port from 30000 to 32767, or leave it out to get a free one";
        report.finding(
            Finding::new(port.path(), format!("{value} is not a port"), remedy).keyed(("port", value)),
        );
        return Ok(());
    }
    let Some(guest_range) = guest_range else { return Ok(()) };
    let is_api_server = spec.service("APIServer")?.is_some_and(|(index, _)| index == port.index);
    let (range, outcome, remedy) = if is_api_server {
        let remedy = "use a port in that range, or widen spec.configuration.network.serviceNodePortRange";
        (guest_range, "and operators from 4.21 stop on it", remedy)
    } else {
        (
            &USUAL_NODE_PORTS,
            "which the management cluster has unless it was widened",
            "use a port in that range",
        )
    };
    if !range.contains(&value) {
        let problem =
            format!("{value} is outside the node port range {}-{}, {outcome}", range.start(), range.end());
        report.finding(Finding::new(port.path(), problem, remedy).keyed(("range", value)).warn_only());
    }
    Ok(())
}

fn report_repeats<T: PartialEq + Display + Hash>(all: &[Published<T>], what: &str, report: &mut Report) {
    for (position, own) in all.iter().enumerate() {
        let mut earlier = all.iter().take(position).filter(|other| other.value == own.value);
        if let Some(first) = earlier.next() {
            let problem = format!("spec.services[{}] has the {what} {} too", first.index, own.value);
            let finding = Finding::new(own.path(), problem, format!("give each service its own {what}"));
            report.finding(finding.keyed((what, &own.value, earlier.count())));
        }
    }
}
