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
//! - An APIServer node port outside `serviceNodePortRange`, by default 30000-32767, only warns. Operators
//!   from 4.21 stop on it, except on IBMCloud.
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

use super::{Check, Rule};
use crate::model::{Action, Change, Finding, Report};
use crate::platforms::hypershift::{
    DISABLE_IGNITION, HostedCluster, HostedClusterSpec, Published, Service, strategy_path,
};
use crate::read::Known;

pub static RULE: Rule =
    Rule { checks: &[&Check::of_state(touches, check)], ..Rule::new("service-publishing", Action::Deny) };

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
    report_repeats(&spec.hostnames()?, "hostname", report);
    report_repeats(&spec.fixed_ports(metadata)?, "node port", report);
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
    } else if name == "APIServer" {
        if kind == "Route" && entry.strategy.route.hostname.text()?.is_none() && !is_private(spec)? {
            let path = strategy_path(index, "route.hostname");
            let remedy = "set route.hostname, or use the type LoadBalancer";
            report.finding(
                Finding::new(path, "a Route to the API server needs a hostname", remedy).keyed("route"),
            );
        }
        if let Some(port) = entry.fixed_port(index)? {
            check_range(spec, &port, report)?;
        }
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

fn check_range(spec: &HostedClusterSpec, port: &Published<i64>, report: &mut Report) -> Known<()> {
    let range = spec.configuration.network.node_port_range.text()?.unwrap_or("30000-32767");
    let bounds = range.split_once('-').and_then(|(low, high)| Some(low.parse().ok()?..=high.parse().ok()?));
    if bounds.is_some_and(|bounds| !bounds.contains(&port.value)) && !spec.is_on("IBMCloud")? {
        let problem = format!(
            "{} is outside the node port range {range}, and operators from 4.21 stop on it",
            port.value
        );
        let remedy = "use a port in that range, or widen spec.configuration.network.serviceNodePortRange";
        report.finding(Finding::new(port.path(), problem, remedy).keyed(("range", port.value)).warn_only());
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
