//! A new cluster may not take a namespace, a node port or a key store from another.
//!
//! ## What it checks
//!
//! A new HostedCluster is compared with those in all namespaces, except ones that are being deleted:
//!
//! - Their control planes' namespaces must differ. That is the namespace, a hyphen and the name, with dots
//!   turned into hyphens.
//! - They may not share a needed service's fixed node port, whatever the addresses. IBMCloud is exempt.
//! - Two AWS clusters with no `serviceAccountSigningKey` may not share an `infraID`.
//!
//! A cluster in another namespace is never named. The checker denies a match within one file or one root.
//! Any other only warns there, since the two may be meant for different management clusters.
//!
//! This rule [lists across namespaces](../not-checked.md#lists). Where that is not granted it denies nothing
//! and gives no warning; the audit's report says that it was not checked.
//!
//! ## Why
//!
//! Two control planes in one namespace overwrite each other. The second to ask for a node port never comes
//! up. The operator publishes each AWS cluster's OIDC keys under its `infraID`, so the second breaks the
//! first. None of these fields can be changed afterwards.
//!
//! ## Example
//!
//! With this cluster, the one after it is refused:
//!
//! ```yaml
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: stage}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//!   services:
//!     - {service: APIServer, servicePublishingStrategy: {type: NodePort, nodePort: {address: 192.0.2.10, port: 30443}}}
//!     - {service: OAuthServer, servicePublishingStrategy: {type: Route}}
//!     - {service: Konnectivity, servicePublishingStrategy: {type: Route}}
//!     - {service: Ignition, servicePublishingStrategy: {type: Route}}
//! ---
//! apiVersion: hypershift.openshift.io/v1beta1
//! kind: HostedCluster
//! metadata: {name: prod}
//! spec:
//!   release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
//!   services:
//!     - {service: APIServer, servicePublishingStrategy: {type: NodePort, nodePort: {address: 192.0.2.10, port: 30443}}}
//!     - {service: OAuthServer, servicePublishingStrategy: {type: Route}}
//!     - {service: Konnectivity, servicePublishingStrategy: {type: Route}}
//!     - {service: Ignition, servicePublishingStrategy: {type: Route}}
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
//!     - {service: APIServer, servicePublishingStrategy: {type: NodePort, nodePort: {address: 192.0.2.10, port: 30444}}}
//!     - {service: OAuthServer, servicePublishingStrategy: {type: Route}}
//!     - {service: Konnectivity, servicePublishingStrategy: {type: Route}}
//!     - {service: Ignition, servicePublishingStrategy: {type: Route}}
//! ```
//!
//! ## Settings
//!
//! `lookups.serviceAccount`.
//!
//! ## Upstream
//!
//! - HyperShift: [`HostedControlPlaneNamespace`](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/manifests/manifests.go),
//!   [`ReconcileService`](https://github.com/openshift/hypershift/blob/3ee96155/control-plane-operator/controllers/hostedcontrolplane/kas/service.go)
//!   and [`reconcileAWSOIDCDocuments`](https://github.com/openshift/hypershift/blob/3ee96155/hypershift-operator/controllers/hostedcluster/hostedcluster_controller.go)

use super::rivals::Rivals;
use super::{Check, Rule};
use crate::model::{Action, Change, Finding, Report};
use crate::platforms::hypershift::HostedCluster;
use crate::platforms::hypershift::claims::{ClaimedValue, KEY_STORE, NAMESPACE, NODE_PORT};
use crate::read::{Known, Weight};

pub static RULE: Rule =
    Rule { checks: &[&Check::on_create(check)], ..Rule::new("cluster-collision", Action::Deny) };

fn check(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let (claims, rivals) = claims_and_rivals(change, report)?;
    for ClaimedValue { key, entry } in
        claims.iter().filter(|claim| [NAMESPACE, NODE_PORT, KEY_STORE].contains(&claim.key.facet))
    {
        let Some(rival) = rivals.holding(key, None)? else { continue };
        let (value, other) = (&key.value, rival.description);
        let finding = match (key.facet, entry) {
            (_, Some(entry)) => Finding::new(
                entry.path(),
                format!("the node port {value} is taken by {other}"),
                "use another port, or leave it out to get a free one",
            ),
            (NAMESPACE, _) => Finding::new(
                "metadata.name",
                format!("the control plane's namespace, {value}, is taken by {other}"),
                "give this cluster another name",
            ),
            _ => Finding::new(
                "spec.infraID",
                format!("{value} is the infraID of {other}, whose OIDC keys this cluster would overwrite"),
                "use an infraID of its own",
            ),
        };
        report.finding(finding.warn_only_if(rival.may_be_elsewhere));
    }
    Ok(())
}

/// Everything that the cluster claims, and the other clusters that claim any of it. `shared-identity` asks
/// for the same, so one list serves both rules.
pub(super) fn claims_and_rivals<'a>(
    change: &'a Change<HostedCluster>,
    report: &mut Report,
) -> Known<(Vec<ClaimedValue>, Rivals<'a, HostedCluster>)> {
    let mut claims = Vec::new();
    report.part(change.object.spec.add_claims(
        change.request.namespace,
        &change.object.metadata,
        &mut claims,
    ));
    let rivals = Rivals::list(change, claims.iter().map(|claim| claim.key.clone()).collect());
    // Without the grant, every new cluster would get this warning.
    Ok((claims, rivals.map_err(|why| why.if_not_granted(Weight::Record))?))
}
