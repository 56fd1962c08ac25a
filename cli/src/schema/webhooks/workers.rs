//! What the webhooks of a MachineDeployment and a MachinePool refuse, beyond the fields in the table of updates.

use cluster_lifecycle_engine::model::Finding;

use super::review::{Review, bad_version};
use crate::schema::fields::{Fields, is_placeholder};
use crate::yaml::Node;

/// The webhook puts this label in both the selector and the template.
const CLUSTER_LABEL: &str = "cluster.x-k8s.io/cluster-name";

pub fn check_deployment(review: &mut Review) {
    review
        .refuse_new(|it| of_any_pool(it).chain(unselected(it)).chain(stalled_rollout(it, "spec")).collect());
}

pub fn check_pool(review: &mut Review) {
    review.refuse_new(|pool| {
        let path = "spec.template.spec.taints";
        let remedy = "set them in the bootstrap configuration or the provider's own pool";
        let taints = pool.has(path).then(|| Finding::new(path, "a MachinePool may not have taints", remedy));
        of_any_pool(pool).chain(taints).collect()
    });
}

fn of_any_pool(pool: &Node) -> impl Iterator<Item = Finding> {
    [bad_version(pool, "spec.template.spec.version"), two_clusters(pool), no_bootstrap(pool)]
        .into_iter()
        .flatten()
}

fn two_clusters(pool: &Node) -> Option<Finding> {
    let path = "spec.template.spec.clusterName";
    let (outer, inner) = pool.final_text("spec.clusterName").zip(pool.final_text(path))?;
    let problem = format!("it is {inner}, but spec.clusterName is {outer}");
    (outer != inner).then(|| Finding::new(path, problem, "name the same cluster in both"))
}

/// A pool that lacks other required fields too is a fragment, and the schema's business.
fn no_bootstrap(pool: &Node) -> Option<Finding> {
    let machine =
        pool.at("spec.template.spec").filter(|it| it.has("infrastructureRef") && it.has("clusterName"))?;
    let has_one = machine.has("bootstrap.configRef") || machine.written("bootstrap.dataSecretName").is_some();
    let remedy = "set configRef, or dataSecretName, which may be empty text for a managed pool";
    (!has_one).then(|| Finding::new("spec.template.spec.bootstrap", "the machines have no bootstrap", remedy))
}

fn unselected(deployment: &Node) -> Option<Finding> {
    let (selector, labels) =
        (deployment.at("spec.selector")?, deployment.at("spec.template.metadata.labels"));
    let label = |key: &str| match key {
        CLUSTER_LABEL => deployment.text_at("spec.clusterName"),
        _ => Some(labels?.member(key)?.value.text().unwrap_or_default()),
    };
    let has_placeholder =
        |node: &Node| node.find(&|it| it.text().filter(|text| is_placeholder(text))).is_some();
    if has_placeholder(selector) || labels.is_some_and(has_placeholder) {
        return None;
    }
    let exact = selector.at("matchLabels").map_or(&[][..], Node::members).iter();
    let exact = exact
        .filter(|it| it.key != CLUSTER_LABEL && label(&it.key) != Some(it.value.text().unwrap_or_default()))
        .map(|it| it.key.as_str());
    let expressions = selector.entries_at("matchExpressions").iter().filter_map(|expression| {
        let key = expression.text_at("key")?;
        let is_listed = expression.entries_at("values").iter().any(|value| value.text() == label(key));
        let holds = match expression.text_at("operator")? {
            "In" => is_listed,
            "NotIn" => !is_listed,
            "Exists" => label(key).is_some(),
            "DoesNotExist" => label(key).is_none(),
            _ => false,
        };
        (!holds).then_some(key)
    });
    let problem =
        format!("the selector does not match the template on the label {}", exact.chain(expressions).next()?);
    Some(Finding::new("spec.selector", problem, "make spec.template.metadata.labels fit the selector"))
}

/// `owner` is a MachineDeployment, or a topology's worker. Its strategy is below `prefix`.
pub fn stalled_rollout(owner: &Node, prefix: &str) -> Option<Finding> {
    let is_deployment = prefix == "spec";
    let spec = if is_deployment { owner.at(prefix)? } else { owner };
    let (path, strategy) = spec.first_of(&["rollout.strategy", "strategy"])?;
    // Only a MachineDeployment's own webhook fills in a maxUnavailable of 0.
    let is_defaulted = is_deployment && strategy.text_at("type") != Some("OnDelete");
    let unavailable = match strategy.written("rollingUpdate.maxUnavailable") {
        None => is_defaulted.then_some(0),
        Some(_) => strategy.integer("rollingUpdate.maxUnavailable"),
    };
    (strategy.integer("rollingUpdate.maxSurge")? == 0 && unavailable? == 0).then(|| {
        let problem = "maxSurge and maxUnavailable are both 0, so no machine could ever be replaced";
        Finding::new(format!("{prefix}.{path}.rollingUpdate.maxSurge"), problem, "raise one of them")
    })
}
