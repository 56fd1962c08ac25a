//! Two clusters should not share a hostname, an endpoint or an `infraID`.
//!
//! ## What it checks
//!
//! - A new HostedCluster is compared with those in all namespaces: the hostnames under `spec.services`,
//!   whatever their case, service and type, and `spec.infraID` where
//!   [`cluster-collision`](cluster-collision.md) does not refuse it.
//! - A Cluster whose endpoint is new or changed is compared with the `spec.controlPlaneEndpoint` of every
//!   other, by host and port. Its own is that field, or else the one in its Nutanix variables. EKS and ROSA
//!   clusters are exempt.
//!
//! Clusters that are being deleted do not count, and one in another namespace is never named. This rule
//! [lists across namespaces](../not-checked.md#lists). Where that is not granted, or fails for a Cluster, it
//! gives no warning; the audit's report says that it was not checked.
//!
//! ## Why
//!
//! This is most often a copied manifest. One cluster takes the other's DNS record, address or tagged cloud
//! resources. Separate networks or accounts can make it right, so the default is to warn.
//!
//! ## Example
//!
//! With this cluster, the one after it earns a warning:
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: stage}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//!   infraID: stage-b4n8q
//! ---
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//!   infraID: stage-b4n8q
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
//!   infraID: prod-x7k2p
//! ```
//!
//! ## Settings
//!
//! `lookups.serviceAccount`.
//!
//! ## Upstream
//!
//! No controller refuses these. HyperShift compares hostnames only within one cluster, in
//! [`validatePublishingStrategyMapping`](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/hostedcluster/hostedcluster_controller.go).

use super::cluster_collision::claims_and_rivals;
use super::rivals::Rivals;
use super::{Check, Rule};
use crate::model::{Action, Change, Finding, Key, Report, Resource};
use crate::platforms::capi::{Cluster, nutanix_addresses_changed};
use crate::platforms::hypershift::HostedCluster;
use crate::platforms::hypershift::claims::{ClaimedValue, HOSTNAME, INFRA_ID, KEY_STORE};
use crate::read::{Known, Weight};

pub static RULE: Rule = Rule {
    checks: &[&Check::on_create(check_hosted_cluster), &Check::of_change(touches_endpoint, check_cluster)],
    ..Rule::new("shared-identity", Action::Warn)
};

fn check_hosted_cluster(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let (claims, rivals) = claims_and_rivals(change, report)?;
    let key_store = claims.iter().map(|claim| &claim.key).find(|key| key.facet == KEY_STORE);
    for ClaimedValue { key, entry } in
        claims.iter().filter(|claim| [HOSTNAME, INFRA_ID].contains(&claim.key.facet))
    {
        let Some(rival) = rivals.holding(key, key_store.filter(|_| key.facet == INFRA_ID))? else { continue };
        let problem = format!("{} has the {} {} too", rival.description, key.facet, key.value);
        let finding = match entry {
            Some(entry) => Finding::new(entry.path(), problem, "use another hostname"),
            None => Finding::new("spec.infraID", problem, "leave infraID out, or make it unique"),
        };
        report.finding(finding.warn_only_if(rival.may_be_elsewhere));
    }
    Ok(())
}

fn touches_endpoint(old: &Cluster, new: &Cluster) -> bool {
    let key =
        |cluster: &Cluster| Known::<Option<Key>>::Ok(cluster.endpoint()?.map(|endpoint| endpoint.key()));
    (old.spec.control_plane_endpoint != new.spec.control_plane_endpoint
        || nutanix_addresses_changed(old, new))
        && key(old) != key(new)
}

fn check_cluster(change: &Change<Cluster>, report: &mut Report) -> Known<()> {
    if change.object.is_managed()? {
        return Ok(());
    }
    let Some(endpoint) = change.object.endpoint()? else { return Ok(()) };
    let key = endpoint.key();
    let rival =
        Rivals::<Cluster>::list(change, vec![key.clone()]).and_then(|rivals| rivals.holding(&key, None));
    if let Some(rival) = rival.map_err(|why| why.at_most(Weight::Record))? {
        let problem =
            format!("{} has the endpoint {}, port {}, too", rival.description, endpoint.host, endpoint.port);
        let finding = Finding::new(endpoint.path(), problem, "give this cluster an unused address")
            .cured_by(Cluster::KIND);
        report.finding(
            finding.warn_only_if(rival.may_be_elsewhere || endpoint.may_be_copied_by_controller(change.old)),
        );
    }
    Ok(())
}
