//! One name in several folders is several objects.

use serde_json::json;
use testbed::objects::{base, patched, without_status};

use crate::project::{CLEAN, Project, SUPPORTED, cluster, pair, pool};

fn sites(files: &[(&'static str, String)]) -> Vec<(&'static str, String)> {
    [files, &[("supported.yaml", SUPPORTED.into())]].concat()
}

#[test]
fn a_pool_belongs_to_the_nearest_cluster() {
    let project = Project::with(&sites(&[
        ("a/one.yaml", pair("4.16.3")),
        ("a/two.yaml", pair("4.18.5")),
        ("b/clusters/prod.yaml", cluster("4.20.1")),
        ("b/pools/prod.yaml", pool("4.20.1")),
    ]));
    assert_eq!(project.verdicts("."), CLEAN);
    assert_eq!(project.json(".").json()["objects"], 6);
    project.write("b/pools/prod.yaml", pool("4.21.0"));
    assert_eq!(
        project.denials("."),
        ["stranded-pool b/clusters/prod.yaml:6", "pool-version-skew b/pools/prod.yaml:6"]
    );
}

#[test]
fn a_tie_is_unverified() {
    let project = Project::with(&sites(&[
        ("a/c.yaml", cluster("4.16.3")),
        ("b/c.yaml", cluster("4.20.1")),
        ("p.yaml", pool("4.20.1")),
    ]));
    let verdicts = project.verdicts(".");
    assert!(verdicts.iter().all(|verdict| verdict.starts_with("unverified")), "{verdicts:?}");
    assert!(verdicts.contains(&"unverified pool-version-skew workers".into()), "{verdicts:?}");
    assert!(project.check(".").stdout.contains("in a/c.yaml and the one in b/c.yaml are equally near"));
}

#[test]
fn so_does_a_rosa_pool() {
    let site = |version: &str| {
        let object = |group, kind| {
            let metadata = "{name: shop, labels: {cluster.x-k8s.io/cluster-name: shop}}";
            format!(
                "---\napiVersion: {group}.cluster.x-k8s.io/v1beta2\nkind: {kind}\nmetadata: {metadata}\nspec: {{version: {version}}}\n"
            )
        };
        object("controlplane", "ROSAControlPlane") + &object("infrastructure", "ROSAMachinePool")
    };
    assert_eq!(
        Project::with(&[("a/shop.yaml", site("4.16.3")), ("b/shop.yaml", site("4.20.1"))]).verdicts("."),
        CLEAN
    );
}

#[needs::test("git")]
fn so_do_the_workers_of_cluster_api() {
    let site = |control_plane: &str, workers: &str| {
        let objects = [
            base("cluster-kubeadm"),
            patched("kubeadmcontrolplane", json!({"spec": {"version": control_plane}})),
            patched("machinedeployment", json!({"spec": {"template": {"spec": {"version": workers}}}})),
        ];
        json!(objects.map(without_status)).to_string()
    };
    let project = Project::committed(&[
        ("a/web.json", site("v1.29.0", "v1.29.0")),
        ("b/web.json", site("v1.33.0", "v1.33.0")),
    ]);
    project.write("b/web.json", site("v1.34.0", "v1.33.0"));
    assert_eq!(project.verdicts("--base HEAD ."), CLEAN);
    project.write("a/web.json", site("v1.29.0", "v1.30.0"));
    assert_eq!(project.denials("--base HEAD ."), ["pool-version-skew a/web.json:1"]);
}

#[needs::test("git")]
fn each_is_compared_with_its_own_earlier_version() {
    let project =
        Project::committed(&sites(&[("old/a/c.yaml", pair("4.16.3")), ("old/b/c.yaml", pair("4.18.5"))]));
    project.write("old/a/c.yaml", pair("4.18.5"));
    assert_eq!(project.denials("--base HEAD ."), ["upgrade-path old/a/c.yaml:6"]);
    project.git("mv old new");
    assert_eq!(project.denials("--base HEAD ."), ["upgrade-path new/a/c.yaml:6"]);
}

#[needs::test("git")]
fn a_moved_file_is_an_update_and_a_copy_is_new() {
    let project = Project::committed(&sites(&[("a/c.yaml", pair("4.16.3"))]));
    project.write("a/copy.yaml", pair("4.20.1"));
    project.write("b/c.yaml", pair("4.20.1"));
    assert_eq!(project.verdicts("--base HEAD ."), CLEAN);
    project.remove("a/c.yaml");
    assert_eq!(
        project.denials("--base HEAD ."),
        ["upgrade-path a/copy.yaml:6", "stranded-pool a/copy.yaml:6"]
    );
}

#[test]
fn a_dump_that_fits_several_is_not_guessed_at() {
    let project = Project::with(&sites(&[
        ("a/c.yaml", cluster("4.17.9")),
        ("b/c.yaml", cluster("4.20.1")),
        ("live", cluster("4.16.3")),
    ]));
    let run = project.json("--previous live .");
    assert!(
        run.code == 0 && run.not_checked().len() == 2 && run.stdout.contains("was not compared"),
        "{run:?}"
    );
}

#[test]
fn a_collision_is_denied_within_one_file_and_only_warns_across_files() {
    let named = |name: &str, namespace: &str| {
        cluster("4.18.5").replace("prod}", &format!("{name}, namespace: {namespace}}}")) + "---\n"
    };
    // Both control planes would go to the namespace a-b-c.
    let (one, other) = (named("b-c", "a"), named("c", "a-b"));
    let together = Project::with(&sites(&[("a.yaml", one.clone() + &other)]));
    assert_eq!(together.verdicts("."), ["deny cluster-collision b-c", "deny cluster-collision c"]);
    let apart = Project::with(&sites(&[("a.yaml", one), ("b.yaml", other)]));
    assert_eq!(apart.verdicts("."), ["warn cluster-collision b-c", "warn cluster-collision c"]);
}
