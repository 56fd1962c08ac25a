//! The checker's speed: its growth with a fleet, and its cost beside conftest and Kustomize.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde::Serialize;
use serde_json::ser::PrettyFormatter;
use serde_json::{Serializer, json};
use testbed::objects::without_status;
use testbed::programs::find;

use crate::built::Checker;
use crate::sites::{cluster, colliding, commit_all, dump, files, pools_of_the_first, upgraded, write, yaml};
use crate::timing::{Cost, growth_row, median_costs};
use crate::{Targets, heading};

const OVERLAYS: usize = 200;

const TRIVIAL_RULE: &str = r#"package main

deny contains "no name" if {
	some item in object.get(input, "items", [input])
	not item.metadata.name
}
"#;

pub fn all(checker: &Checker, targets: &mut Targets) -> Result<()> {
    growth(checker, targets)?;
    match find(["git"]) {
        Ok([git]) => growth_of_a_change(checker, &git, targets)?,
        Err(missing) => println!("\nSKIPPED the growth of a change: {missing}"),
    }
    match find(["conftest"]) {
        Ok([conftest]) => beside_conftest(checker, &conftest, targets)?,
        Err(missing) => println!("\nSKIPPED the checker beside conftest: {missing}"),
    }
    match find(["kustomize", "git"]) {
        Ok([kustomize, git]) => beside_kustomize(checker, &kustomize, &git, targets)?,
        Err(missing) => println!("\nSKIPPED the checker beside Kustomize: {missing}"),
    }
    Ok(())
}

type Layout = fn(usize, &Path) -> Result<()>;

fn growth(checker: &Checker, targets: &mut Targets) -> Result<()> {
    heading(
        "The checker's growth",
        &["Clusters, with three pools each", "1,000", "10,000", "Time", "Memory"],
    );
    let layouts: [(&str, Layout); 4] = [
        ("One YAML List", |clusters, folder| {
            write(&folder.join("all.yaml"), yaml(&[dump(clusters, cluster)])?)
        }),
        ("One JSON List, where all share an infraID and a node port", |clusters, folder| {
            write(&folder.join("all.json"), serde_json::to_string_pretty(&dump(clusters, colliding))?)
        }),
        ("A folder for each, and all of one name", |clusters, folder| {
            files(clusters, folder, |_| cluster(0))
        }),
        ("As many objects, but all are pools of one cluster", |clusters, folder| {
            write(&folder.join("all.json"), dump(clusters, pools_of_the_first).to_string())
        }),
    ];
    for (title, lay_out) in layouts {
        let (folder, sizes) = (tempfile::tempdir()?, [1_000, 10_000]);
        let path = |clusters: usize| folder.path().join(clusters.to_string());
        for clusters in sizes {
            lay_out(clusters, &path(clusters))?;
            checker.ensure_it_judges(&path(clusters), 4 * clusters)?;
        }
        let holds = growth_row(title, sizes.map(|clusters| checker.on(&path(clusters))))?;
        targets.check(holds, format!("the checker: 10,000 clusters at most 12 times 1,000 ({title})"));
    }
    Ok(())
}

/// Adds a row to the table of growth, for a commit that upgrades every cluster.
fn growth_of_a_change(checker: &Checker, git: &Path, targets: &mut Targets) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let command = |clusters: usize| {
        let repository = folder.path().join(clusters.to_string());
        files(clusters, &repository, cluster)?;
        commit_all(git, &repository)?;
        files(clusters, &repository, upgraded)?;
        let mut command = checker.on(&repository);
        command.arg("--base=HEAD");
        anyhow::Ok(command)
    };
    let holds =
        growth_row("With `--base`, where every file has changed", [command(1_000)?, command(10_000)?])?;
    targets.check(holds, "the checker: 10,000 changed files at most 12 times 1,000");
    Ok(())
}

fn beside_conftest(checker: &Checker, conftest: &Path, targets: &mut Targets) -> Result<()> {
    heading(
        "The checker beside conftest",
        &["1,000 clusters", "Checker's CPU", "conftest's CPU", "Ratio", "Cores in use"],
    );
    let folder = tempfile::tempdir()?;
    let path = |name| folder.path().join(name);
    write(&path("policy/trivial.rego"), TRIVIAL_RULE)?;
    files(1_000, &path("files"), cluster)?;
    let mut indented_as_by_kubectl =
        Serializer::with_formatter(Vec::new(), PrettyFormatter::with_indent(b"    "));
    dump(1_000, cluster).serialize(&mut indented_as_by_kubectl)?;
    write(&path("dump.json"), indented_as_by_kubectl.into_inner())?;
    for (title, input, target) in
        [("A YAML file for each", path("files"), 10.0), ("One JSON dump", path("dump.json"), 6.0)]
    {
        checker.ensure_it_judges(&input, 4_000)?;
        let mut peer = Command::new(conftest);
        peer.args(["test", "--policy"]).arg(path("policy")).arg(&input);
        let [ours, theirs] = median_costs([vec![checker.on(&input)], vec![peer]])?;
        let (ratio, cores) = (theirs.cpu / ours.cpu, ours.cpu / ours.seconds);
        println!("| {title} | {:.2} s | {:.2} s | {ratio:.1} | {cores:.1} |", ours.cpu, theirs.cpu);
        targets.check(ratio >= target, format!("the checker: {target} times conftest's speed ({title})"));
    }
    Ok(())
}

fn beside_kustomize(checker: &Checker, kustomize: &Path, git: &Path, targets: &mut Targets) -> Result<()> {
    heading(
        "The checker beside Kustomize",
        &[&format!("{OVERLAYS} overlays"), "Time", "CPU", "Of Kustomize's CPU"],
    );
    let folder = tempfile::tempdir()?;
    let overlay = |index| folder.path().join(format!("overlays/{index}"));
    let patch = |index, replicas: usize| {
        let operations = json!([{"op": "replace", "path": "/spec/replicas", "value": replicas}]);
        write(&overlay(index).join("patch.yaml"), operations.to_string())
    };
    write(&folder.path().join("base/kustomization.yaml"), "resources: [cluster.yaml]")?;
    write(&folder.path().join("base/cluster.yaml"), yaml(&cluster(0).map(without_status))?)?;
    for index in 0..OVERLAYS {
        let keys = "resources: [../../base]\npatches: [{path: patch.yaml, target: {kind: NodePool}}]";
        write(&overlay(index).join("kustomization.yaml"), format!("namespace: site-{index}\n{keys}"))?;
        patch(index, 2)?;
    }
    commit_all(git, folder.path())?;
    patch(0, 3)?;
    checker.ensure_it_judges(folder.path(), 4 * OVERLAYS)?;

    let build = |index| {
        let mut build = Command::new(kustomize);
        build.arg("build").arg(overlay(index));
        build
    };
    let mut with_base = checker.on(folder.path());
    with_base.arg("--base=HEAD");
    let costs =
        median_costs([(0..OVERLAYS).map(build).collect(), vec![checker.on(folder.path())], vec![with_base]])?;
    let titles =
        ["`kustomize build`, one after another", "The checker", "With `--base`, where one has changed"];
    for (title, Cost { seconds, cpu }) in titles.into_iter().zip(costs) {
        println!("| {title} | {seconds:.2} s | {cpu:.2} s | {:.2} |", cpu / costs[0].cpu);
    }
    let [kustomize, all, one] = costs.map(|cost| cost.cpu);
    targets.check(all <= 1.25 * kustomize, "overlays: at most 1.25 of Kustomize's CPU");
    targets.check(
        one < all.min(kustomize) / 10.0,
        "overlays: one changed costs less than a tenth of rendering all",
    );
    Ok(())
}
