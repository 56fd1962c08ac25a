//! Someone who changes only the module, and keeps the manifests of 0.1.0.

use anyhow::Result;
use serde_json::json;
use testbed::files::in_project;
use testbed::objects::release;

use super::Fleet;
use super::lookups::create_many_clusters;
use super::matching::apply_manifests;
use super::namespace::Namespace;

/// Under `onUnverified: deny`, a lookup that these manifests do not grant could become a denial.
pub fn install(fleet: &mut Fleet) -> Result<()> {
    let settings = json!({"onUnverified": "deny", "releases": {"minimum": "4.16"}});
    let edit = json!({"module": fleet.module, "settings": settings});
    apply_manifests(fleet, &in_project("testbed/cluster/manifests-0.1.0"), &edit)
}

pub fn good_clusters_pass(fleet: &mut Fleet) -> Result<()> {
    let (kubectl, namespace) = (&fleet.kubectl, Namespace::create(fleet, "released")?);
    // These manifests let the policy server get HostedClusters, but not list them.
    create_many_clusters(fleet, &namespace)?.iter().try_for_each(|reply| reply.passes())?;

    kubectl.store(&[namespace.healthy("hostedcluster")])?;
    kubectl
        .apply(&[namespace.object("nodepool", release("4.19.2"))])?
        .is_denied_by(&["pool-version-skew"])?;
    kubectl.apply(&[namespace.healthy("nodepool"), namespace.healthy("cluster")])?.passes()?;

    // Each of these calls for a lookup that is new.
    let upgrade = json!({"spec": {"topology": {"version": "v1.34.0"}}});
    kubectl.apply(&[namespace.object("cluster", upgrade)])?.is_accepted()?;
    let on_network =
        json!({"spec": {"rosaNetworkRef": {"name": "shop"}, "subnets": null, "availabilityZones": null}});
    kubectl.apply(&[namespace.object("rosacontrolplane-planned", on_network)])?.is_accepted()
}
