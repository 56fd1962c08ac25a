//! What the AWS provider refuses, beyond the fields in the table of updates.

use cluster_lifecycle_engine::model::{Finding, KubernetesVersion};

use super::review::Review;
use super::updates;
use crate::schema::fields::Fields;
use crate::yaml::Node;

const EXTERNALLY_MANAGED: &str = "cluster.x-k8s.io/managed-by";
/// A cluster may only move forward through these.
const AUTHENTICATION_MODES: [&str; 3] = ["config_map", "api_and_config_map", "api"];

pub fn check_cluster(review: &mut Review) {
    let (now, Some(earlier)) = (review.object.now(), review.object.earlier()) else { return };
    let was_written =
        || review.object.earlier_manifests().iter().any(|it| it.has_annotation(EXTERNALLY_MANAGED));
    if earlier.has_annotation(EXTERNALLY_MANAGED) && !now.has_annotation(EXTERNALLY_MANAGED) && was_written()
    {
        let what = format!("the removal of the annotation {EXTERNALLY_MANAGED}");
        updates::refuse(review, "metadata.annotations", &what, "keep it");
    }
    check_load_balancer(review, earlier, "spec.controlPlaneLoadBalancer");
    if earlier.has("spec.secondaryControlPlaneLoadBalancer") {
        check_load_balancer(review, earlier, "spec.secondaryControlPlaneLoadBalancer");
    }
}

fn check_load_balancer(review: &mut Review, earlier: &Node, path: &str) {
    let (now, field) = (review.object.now(), |name| format!("{path}.{name}"));
    let [type_before, type_now] = [earlier, now].map(|it| it.final_text(&field("loadBalancerType")));
    if type_now.is_some() && (type_before == Some("disabled")) != (type_now == Some("disabled")) {
        let what = "a change to or from the type disabled";
        updates::refuse(review, &field("loadBalancerType"), what, "keep the earlier type");
    }
    match (earlier.has(&field("scheme")), now.final_text(&field("scheme"))) {
        (false, Some("internet-facing")) => {}
        (false, Some(_)) => updates::not_added(review, &field("scheme")),
        _ => updates::fixed_once_set(review, &field("scheme")),
    }
    updates::fixed_once_set(review, &field("name"));
    updates::not_added(review, &field("name"));
    updates::kept(review, &field("name"));
    updates::fixed(review, &field("targetGroupIPType"));
    if type_before.is_some_and(|name| name != "classic") {
        updates::fixed(review, &field("healthCheckProtocol"));
    }
}

/// `spec` is where the control plane's fields are, which differs in its template.
pub fn check_eks(review: &mut Review, spec: &str) {
    let Some(earlier) = review.object.earlier() else { return };
    let both = [earlier, review.object.now()];

    let path = format!("{spec}.version");
    let minor = |text: &str| {
        let version =
            KubernetesVersion::parse(text).or_else(|| KubernetesVersion::parse(&format!("{text}.0")));
        Some(version?.minor)
    };
    if let [Some(from), Some(to)] = both.map(|it| minor(it.final_text(&path)?))
        && to < from
    {
        review.refuse_move(
            &path,
            format!("EKS cannot go back from 1.{from} to 1.{to}"),
            format!("stay on 1.{from}"),
        );
    }

    let path = "spec.accessConfig.authenticationMode";
    let rank =
        |object: &Node| AUTHENTICATION_MODES.iter().position(|mode| object.text_at(path) == Some(mode));
    if let [Some(from), Some(to)] = both.map(rank)
        && to < from
    {
        let [from, to] = [from, to].map(|rank| AUTHENTICATION_MODES[rank]);
        review.refuse(path, format!("the mode cannot go back from {from} to {to}"), format!("keep {from}"));
    }
}

pub fn check_node_group(review: &mut Review) {
    review.refuse_new(|pool| {
        let beside_a_template = [
            ("spec.instanceType", "move it into awsLaunchTemplate"),
            ("spec.diskSize", "set the size in awsLaunchTemplate.rootVolume"),
            ("spec.awsLaunchTemplate.iamInstanceProfile", "remove it, since EKS uses the node group's role"),
        ];
        let conflicts = beside_a_template
            .into_iter()
            .filter(|(path, _)| pool.written("spec.awsLaunchTemplate").is_some() && pool.has(path))
            .map(|(path, remedy)| {
                Finding::new(path, "a node group with a launch template may not set this", remedy)
            });
        let sizes = pool.integer("spec.scaling.minSize").zip(pool.integer("spec.scaling.maxSize"));
        let inverted = sizes.filter(|(least, most)| least > most).map(|(least, most)| {
            let problem = format!("the minimum of {least} is above the maximum of {most}");
            Finding::new("spec.scaling.maxSize", problem, "raise the maximum, or lower the minimum")
        });
        conflicts.chain(inverted).collect()
    });
}
