//! Effects on HostedClusters and NodePools.

use super::{Objects, effects_in, hosted, release};
use crate::gitops::repository::{kustomization, repository};
use crate::project::{CLEAN, Project};

const ROLL: &str = "roll NodePool prod-workers, 3 nodes, because of";
const NEW_SECRET: &str = "{spec: {pullSecret: {name: other}}}";

fn config_map(name: &str, kind: &str, rest: &str) -> String {
    format!(
        r#"{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}, data: {{config: "kind: {kind}\n{rest}"}}}}"#
    )
}

#[needs::test("git")]
fn a_deleted_cluster_takes_the_pools_that_stay_in_git() {
    assert_eq!(
        hosted().effects(&hosted().without("HostedCluster")),
        [
            "delete HostedCluster prod, with 3 nodes",
            "delete NodePool prod-workers, with 3 nodes, because of the cluster's deletion"
        ]
    );
}

#[needs::test("git")]
fn a_new_pool_is_shown_with_its_cluster() {
    let after = hosted().with("{from: nodepool, metadata: {name: dev-gpu}}");
    assert_eq!(hosted().effects(&after), ["create NodePool dev-gpu, with 3 nodes, in the cluster prod"]);
}

#[needs::test("git")]
fn a_pool_has_one_effect_for_all_its_causes() {
    let after = hosted().edit("HostedCluster", NEW_SECRET).edit("NodePool", &release("4.18.4"));
    assert_eq!(
        hosted().effects(&after.edit("NodePool", "{spec: {replicas: 5}}")),
        [
            "roll NodePool prod-workers, 5 nodes (was 3), because of the cluster's spec.pullSecret.name and spec.release.image"
        ]
    );
}

#[needs::test("git")]
fn another_image_of_the_same_version_may_roll_and_is_no_upgrade() {
    let mirror = "{spec: {release: {image: 'mirror.example.com/ocp:4.18.5-multi'}}}";
    let after = hosted().edit("HostedCluster", mirror).edit("NodePool", mirror);
    assert_eq!(hosted().effects(&after), [format!("may {ROLL} spec.release.image")]);
}

#[needs::test("git")]
fn only_some_fields_of_a_pool_reach_its_machines() {
    let aws = "{spec: {platform: {type: AWS, aws: {instanceType: m6i.large, ami: ami-1}}}}";
    let before = hosted().edit("NodePool", aws);
    let larger = "{spec: {platform: {aws: {instanceType: m6i.xlarge}}}}";
    assert_eq!(before.effects_of("NodePool", larger), [format!("{ROLL} spec.platform.aws.instanceType")]);
    let harmless = "{spec: {nodeLabels: {a: b}, nodeDrainTimeout: 5m,
        platform: {aws: {imageType: Windows, resourceTags: [{key: a, value: b}]}}}}";
    assert_eq!(before.effects_of("NodePool", harmless), CLEAN);
    let in_place = before.edit("NodePool", "{spec: {management: {upgradeType: InPlace}}}");
    assert_eq!(in_place.effects_of("NodePool", larger), CLEAN);
    assert_eq!(
        hosted().effects_of(
            "NodePool",
            "{spec: {platform: {agent: {agentLabelSelector: {matchLabels: {a: b}}}}}}"
        ),
        [format!("may {ROLL} spec.platform.agent.agentLabelSelector.matchLabels.a")]
    );
}

#[needs::test("git")]
fn a_config_map_counts_by_its_manifests() {
    let with = |name: &str, kind, rest| {
        hosted()
            .edit("NodePool", &format!("{{spec: {{config: [{{name: {name}}}]}}}}"))
            .with(&config_map(name, kind, rest))
    };
    let before = with("a", "MachineConfig", "x: 1");
    assert_eq!(before.effects(&with("b", "MachineConfig", "x:   1 # the same")), CLEAN);
    assert_eq!(before.effects(&with("a", "MachineConfig", "x: 2")), [format!("{ROLL} the ConfigMap a")]);
    assert_eq!(before.effects(&with("b", "MachineConfig", "x: 2")), [format!("{ROLL} spec.config")]);
    assert_eq!(before.effects(&with("b", "", "").without("ConfigMap")), [format!("may {ROLL} spec.config")]);
    assert_eq!(hosted().effects(&before.without("ConfigMap")), [format!("{ROLL} spec.config")]);
    let policy = |rest| with("a", "ImageContentSourcePolicy", rest);
    assert_eq!(policy("x: 1").effects(&policy("x: 1 # why")), [format!("{ROLL} the ConfigMap a")]);
}

#[needs::test("git")]
fn a_pause_holds_a_roll_back_and_its_end_may_release_one() {
    let paused = hosted().edit("NodePool", "{spec: {pausedUntil: 'true'}}");
    assert_eq!(
        paused.effects_of("HostedCluster", NEW_SECRET),
        [format!("{ROLL} the cluster's spec.pullSecret.name, but waits until the pause ends")]
    );
    assert_eq!(
        paused.effects(&hosted()),
        [format!("may {ROLL} the end of the pause, which releases any earlier change")]
    );
    let expired = hosted().edit("HostedCluster", "{spec: {pausedUntil: '2020-01-01T00:00:00Z'}}");
    assert_eq!(expired.effects(&hosted()), CLEAN);
}

#[needs::test("git")]
fn an_autoscaler_keeps_a_size_that_is_in_its_range() {
    let scaling = |min| format!("{{spec: {{replicas: null, autoScaling: {{min: {min}, max: 9}}}}}}");
    assert_eq!(hosted().effects_of("NodePool", &scaling(2)), CLEAN);
    assert_eq!(
        hosted().effects_of("NodePool", &scaling(4)),
        ["scale NodePool prod-workers, 4 nodes (was 3)"]
    );
    assert_eq!(
        hosted().effects_of("NodePool", "{spec: {replicas: null}}"),
        ["may scale NodePool prod-workers, 0 nodes (was 3), because of the removal of spec.replicas"]
    );
}

#[test]
fn a_dump_gives_the_pools_and_its_defaults_are_no_change() {
    let kubevirt = |rest| format!("{{spec: {{platform: {{type: KubeVirt, kubevirt: {{{rest}}}}}}}}}");
    let live =
        hosted().edit("NodePool", &kubevirt("attachDefaultNetwork: true, compute: {cores: 2, memory: 8Gi}"));
    let check = |after: Objects| {
        let project = Project::with(&[("live.yaml", live.text()), ("git.yaml", after.text())]);
        effects_in(&project.check("--previous live.yaml git.yaml"))
    };
    assert_eq!(check(hosted().edit("NodePool", &kubevirt(""))), CLEAN);
    assert_eq!(
        check(hosted().without("NodePool").edit("HostedCluster", NEW_SECRET)),
        [format!("{ROLL} the cluster's spec.pullSecret.name")]
    );
}

#[needs::test("git")]
fn a_cluster_rolls_only_its_own_pools_among_namesakes() {
    let west = hosted().edit("NodePool", "{spec: {replicas: 7}}");
    let project = Project::committed(&[("east/a.yaml", hosted().text()), ("west/a.yaml", west.text())]);
    project.write("west/a.yaml", west.edit("HostedCluster", NEW_SECRET).text());
    assert_eq!(
        effects_in(&project.check("--base main .")),
        ["roll NodePool prod-workers, 7 nodes, because of the cluster's spec.pullSecret.name"]
    );
}

#[needs::test("git", "kustomize")]
fn a_cluster_that_flux_does_not_prune_is_abandoned() {
    let project = repository(vec![
        ("site/a.yaml", hosted().text()),
        ("flux/k.yaml", kustomization("k", "site", "prune: false")),
    ]);
    project.remove("flux/k.yaml");
    project.remove("site/a.yaml");
    assert_eq!(
        effects_in(&project.check("--base HEAD .")),
        [
            "abandon HostedCluster prod, with 3 nodes, left running outside Git",
            "abandon NodePool prod-workers, with 3 nodes, left running outside Git"
        ]
    );
}

#[needs::test("git", "kustomize")]
fn a_cluster_that_leaves_an_owner_that_prunes_may_be_deleted() {
    let owner = |name| kustomization(name, "site", "prune: true");
    let project =
        repository(vec![("site/a.yaml", hosted().without("NodePool").text()), ("flux/k.yaml", owner("old"))]);
    project.write("flux/k.yaml", owner("new"));
    assert_eq!(
        effects_in(&project.check("--base HEAD .")),
        ["may delete HostedCluster prod, because of the move from an owner that prunes to another"]
    );
}
