//! The checker's speed: its growth with a fleet, and its cost beside conftest and Kustomize.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use serde::Serialize;
use serde_json::ser::PrettyFormatter;
use serde_json::{Serializer, Value, json};
use testbed::objects::{base, patched, without_status};
use testbed::programs::{built_checker, find, run};

use crate::{Targets, heading, quantile};

const RUNS: usize = 5;
const OVERLAYS: usize = 200;

const TRIVIAL_RULE: &str = r#"package main

deny contains "no name" if {
	some item in object.get(input, "items", [input])
	not item.metadata.name
}
"#;

pub fn all(targets: &mut Targets) -> Result<()> {
    let checker = Checker(built_checker("release")?);
    growth(&checker, targets)?;
    match find(["git"]) {
        Ok([git]) => growth_of_a_change(&checker, &git, targets)?,
        Err(missing) => println!("\nSKIPPED the growth of a change: {missing}"),
    }
    match find(["conftest"]) {
        Ok([conftest]) => beside_conftest(&checker, &conftest, targets)?,
        Err(missing) => println!("\nSKIPPED the checker beside conftest: {missing}"),
    }
    match find(["kustomize", "git"]) {
        Ok([kustomize, git]) => beside_kustomize(&checker, &kustomize, &git, targets)?,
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

pub fn commit_all(git: &Path, folder: &Path) -> Result<()> {
    let commit = "-c user.name=a -c user.email=a@example.com -c gc.auto=0 commit --quiet --message=a";
    let step = |step: &str| run(Command::new(git).current_dir(folder).args(step.split(' '))).map(drop);
    ["init --quiet", "add --all", commit].into_iter().try_for_each(step)
}

/// Prints what a command costs on a fleet and on ten times that, and says whether the target holds.
pub fn growth_row(title: &str, commands: [Command; 2]) -> Result<bool> {
    let memory = peak_mib(&commands[0]).zip(peak_mib(&commands[1]));
    let [small, large] = median_costs(commands.map(|command| vec![command]))?;
    let (time, space) = (large.seconds / small.seconds, memory.map(|(small, large)| large / small));
    let cell = |cost: Cost, mib: Option<f64>| {
        format!("{:.2} s{}", cost.seconds, mib.map(|mib| format!(", {mib:.0} MiB")).unwrap_or_default())
    };
    println!(
        "| {title} | {} | {} | {time:.1} times | {} |",
        cell(small, memory.map(|it| it.0)),
        cell(large, memory.map(|it| it.1)),
        space.map_or("SKIPPED: needs GNU time".into(), |space| format!("{space:.1} times")),
    );
    Ok(time <= 12.0 && space.is_none_or(|space| space <= 12.0))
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

struct Checker(PathBuf);

impl Checker {
    fn on(&self, path: &Path) -> Command {
        let mut command = Command::new(&self.0);
        command.arg("--format=json").arg(path);
        command
    }

    fn ensure_it_judges(&self, path: &Path, objects: usize) -> Result<()> {
        let report: Value = serde_json::from_str(&run(&mut self.on(path))?)?;
        ensure!(
            report["objects"] == objects && report["notChecked"] == json!([]),
            "the checker said {report}"
        );
        Ok(())
    }
}

#[derive(Clone, Copy)]
struct Cost {
    seconds: f64,
    /// With that of the programs that it ran.
    cpu: f64,
}

/// The jobs take turns, so that a busy moment falls on all alike.
fn median_costs<const N: usize>(mut jobs: [Vec<Command>; N]) -> Result<[Cost; N]> {
    let cpu_so_far = || {
        let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
        anyhow::Ok((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6)
    };
    let mut samples = [(); N].map(|()| (Vec::new(), Vec::new()));
    for _ in 0..RUNS {
        for (commands, (seconds, cpu)) in jobs.iter_mut().zip(&mut samples) {
            let (start, before) = (Instant::now(), cpu_so_far()?);
            commands.iter_mut().try_for_each(|command| run(command).map(drop))?;
            seconds.push(start.elapsed().as_secs_f64());
            cpu.push(cpu_so_far()? - before);
        }
    }
    Ok(samples.map(|(seconds, cpu)| Cost { seconds: quantile(&seconds, 0.5), cpu: quantile(&cpu, 0.5) }))
}

fn peak_mib(command: &Command) -> Option<f64> {
    let [time] = find(["time"]).ok()?;
    let output = Command::new(time)
        .arg("--format=%M")
        .arg(command.get_program())
        .args(command.get_args())
        .output()
        .ok()?;
    Some(String::from_utf8_lossy(&output.stderr).trim().parse::<f64>().ok()? / 1024.0)
}

/// A cluster and its three pools.
pub type Site = [Value; 4];

pub fn cluster(index: usize) -> Site {
    let name = format!("cluster-{index}");
    let pool = |pool| {
        patched(
            "nodepool",
            json!({"metadata": {"name": format!("{name}-{pool}")}, "spec": {"clusterName": name}}),
        )
    };
    [
        patched("hostedcluster", json!({"metadata": {"name": name}, "spec": {"infraID": name}})),
        pool(0),
        pool(1),
        pool(2),
    ]
}

fn upgraded(index: usize) -> Site {
    cluster(index).map(|mut object| {
        object["spec"]["release"]["image"] = "quay.io/openshift-release-dev/ocp-release:4.18.20-multi".into();
        object
    })
}

fn pools_of_the_first(index: usize) -> Site {
    let pool = |pool| {
        let (name, spec) =
            (format!("pool-{index}-{pool}"), json!({"clusterName": "cluster-0", "replicas": 0}));
        patched("nodepool", json!({"metadata": {"name": name}, "spec": spec}))
    };
    let [first, ..] = cluster(0);
    [if index == 0 { first } else { pool(0) }, pool(1), pool(2), pool(3)]
}

fn colliding(index: usize) -> Site {
    let mut site = cluster(index);
    site[0]["spec"]["infraID"] = "shared".into();
    site[0]["spec"]["services"][0]["servicePublishingStrategy"] =
        json!({"type": "NodePort", "nodePort": {"address": "192.0.2.1", "port": 30443}});
    site
}

/// As `kubectl get` writes it: one List.
pub fn dump(clusters: usize, site: fn(usize) -> Site) -> Value {
    let items: Vec<_> = (0..clusters).flat_map(site).chain([base("supported-versions")]).collect();
    json!({"apiVersion": "v1", "kind": "List", "items": items})
}

fn files(clusters: usize, folder: &Path, site: fn(usize) -> Site) -> Result<()> {
    write(&folder.join("supported-versions.yaml"), yaml(&[base("supported-versions")])?)?;
    (0..clusters)
        .try_for_each(|index| write(&folder.join(format!("{index}/cluster.yaml")), yaml(&site(index))?))
}

pub fn yaml(documents: &[Value]) -> Result<String> {
    documents.iter().map(|document| Ok(format!("---\n{}", serde_saphyr::to_string(document)?))).collect()
}

pub fn write(path: &Path, text: impl AsRef<[u8]>) -> Result<()> {
    fs::create_dir_all(path.parent().context("a file has a folder")?)?;
    Ok(fs::write(path, text)?)
}
