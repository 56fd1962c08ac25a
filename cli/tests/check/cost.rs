//! Hostile input is refused at once, and other input costs what the job needs.
#![cfg(unix)]

use crate::kustomize::decoy;
use crate::project::{BAD_MACHINE, Project, Run, SUPPORTED, cluster, pair, pool};

/// Runs the checker with at most 400 MiB of data, on one thread.
fn under_a_memory_cap(project: &Project) -> Run {
    let mut shell = project.command("sh", "-c");
    shell.args(["ulimit -d 409600 && exec \"$0\" .", env!("CARGO_BIN_EXE_cluster-lifecycle-check")]);
    Run::of(shell.env("RAYON_NUM_THREADS", "1").env("MIMALLOC_ARENA_RESERVE", "16MiB"))
}

fn indented(text: &str) -> String {
    text.lines().map(|line| format!("    {line}\n")).collect()
}

#[test]
fn nested_brackets_and_wrappers_are_refused_by_the_stated_limits() {
    let brackets = format!("{}\"{}\",", "[".repeat(1000), "]".repeat(1000)).repeat(200);
    let wrappers = (0..5).fold(cluster("4.18.5"), |inner, _| {
        let templates = format!("- &a\n  objectDefinition:\n{}{}", indented(&inner), "- *a\n".repeat(29));
        "apiVersion: policy.open-cluster-management.io/v1\nkind: ConfigurationPolicy\nspec:\n  object-templates-raw: |\n"
            .to_owned()
            + &indented(&templates)
    });
    for (content, limit) in
        [(cluster("4.18.5") + "x: " + &brackets, "nesting limit"), (wrappers, "limit on wrappers")]
    {
        under_a_memory_cap(&Project::with(&[("a.yaml", content)])).assert_refused(limit);
    }
}

#[test]
fn a_large_file_that_is_not_ours_costs_about_its_size() {
    let map =
        format!(r#"{{"name": "caf\u00e9 cluster", "coordinates": [{}[]]}}"#, "[1.5,2.5],".repeat(3_000_000));
    let run = under_a_memory_cap(&Project::with(&[("map.json", map.as_str()), ("a.yaml", BAD_MACHINE)]));
    assert!(run.code == 1 && run.stdout.contains("[dedicated-host]"), "{run:?}");
}

#[needs::test("git", "kustomize")]
fn one_changed_overlay_is_all_that_is_rendered() {
    let project = crate::kustomize::fleet();
    let [kustomize] = testbed::programs::find(["kustomize"]).unwrap();
    decoy(&project, "kustomize", &format!("exec '{}' \"$@\"", kustomize.display()));
    project.write("overlays/prod/release.yaml", pair("4.19.2"));
    let run = project.check("--base HEAD .");
    assert!(run.stdout.contains("no findings. Left out 1 root that the change does not reach.\n"), "{run:?}");
    assert_eq!(project.read("ran").len(), 2);
}

/// A root with a cluster, a pool or both, whose names and namespaces may meet those of other roots.
fn write_random_root(project: &Project, folder: &str, random: &mut fastrand::Rng) {
    let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
    let versions = ["4.15.9", "4.18.5", "4.19.2"];
    let own_cluster =
        cluster(pick(&versions)).replace("prod", pick(&["prod", "dev"])) + pick(&["", "  infraID: shared\n"]);
    let own_pool = pool(pick(&versions)).replace("prod", pick(&["prod", "dev", "a-prod"]));
    let resources = pick(&["cluster.yaml", "pool.yaml", "cluster.yaml, pool.yaml"]);
    let edit = pick(&[
        "",
        "namespace: east",
        "namespace: default",
        "namePrefix: a-",
        "namespace: west\npatchesJson6902: [{target: {kind: NodePool, name: workers}, patch: '[{op: replace, path: /metadata/namespace, value: east}]'}]",
    ]);
    for (file, content) in [("cluster.yaml", own_cluster), ("pool.yaml", own_pool)] {
        project.write(
            &format!("{folder}/{file}"),
            if resources.contains(file) { content } else { String::new() },
        );
    }
    project.write(&format!("{folder}/kustomization.yaml"), format!("resources: [{resources}]\n{edit}"));
}

#[needs::test("git", "kustomize")]
fn the_findings_are_those_of_rendering_every_root() {
    let (mut left_out, mut findings) = (0, 0);
    for seed in 0..20 {
        let (project, mut random) =
            (Project::with(&[("supported.yaml", SUPPORTED)]), fastrand::Rng::with_seed(seed));
        let folders = ["a/1", "a/2", "b/1", "b/2", "c"];
        folders.iter().for_each(|folder| write_random_root(&project, folder, &mut random));
        project.commit();
        write_random_root(&project, folders[random.usize(..folders.len())], &mut random);

        // With a dump every root is rendered, and an empty one changes nothing else.
        project.write("empty", "[]");
        let [some, all] =
            ["", "--previous empty"].map(|flags| project.json(&format!("--base HEAD {flags} .")).json());
        assert_eq!((&some["findings"], &all["unchangedRoots"]), (&all["findings"], &0.into()), "seed {seed}");
        left_out += some["unchangedRoots"].as_u64().unwrap();
        findings += some["findings"].as_array().unwrap().len();
    }
    assert!(left_out > 10 && findings > 10, "only {left_out} roots were left out, with {findings} findings");
}
