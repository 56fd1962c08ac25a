//! How the planner's time and memory grow with a fleet, and what writing a wave costs.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use testbed::objects::{merge, release, without_status};
use testbed::programs::{built_checker, built_planner, find, run};

use crate::sites::{Site, cluster, commit_all, dump, write, yaml};
use crate::timing::{RUNS, cpu_so_far, growth_row};
use crate::{Targets, heading, quantile};

/// With an edge between any two, this makes a graph as dense as a real one.
const PATCHES: usize = 40;
const WAVE: usize = 1_000;

pub fn growth(targets: &mut Targets) -> Result<()> {
    let (planner, folder) = (built_planner("release")?, tempfile::tempdir()?);
    let (graph_file, sizes) = (folder.path().join("graph.json"), [1_000, 10_000]);
    write(&graph_file, graph().to_string())?;
    let fleet = |clusters: usize| folder.path().join(format!("{clusters}.yaml"));
    let plan = |format: &str, fleet: &Path| {
        let mut command = Command::new(&planner);
        command.args(["--to=4.20", "--format", format, "--graph"]).arg(&graph_file).arg(fleet);
        command
    };
    for clusters in sizes {
        write(&fleet(clusters), yaml(&[dump(clusters, lagging)])?)?;
        let report: Value = serde_json::from_str(&run(&mut plan("json", &fleet(clusters)))?)?;
        let is_planned =
            |it: &&Value| it["state"] == "ready" && it["steps"].as_array().map(Vec::len) == Some(7);
        let planned = report["clusters"].as_array().into_iter().flatten().filter(is_planned).count();
        ensure!(planned == clusters, "{planned} of {clusters} clusters have the seven steps that each needs");
    }
    heading(
        "The planner's growth",
        &["Clusters, with three pools each", "1,000", "10,000", "Time", "Memory"],
    );
    for format in ["text", "markdown", "json"] {
        let holds = growth_row(
            &format!("`--format {format}`"),
            sizes.map(|clusters| plan(format, &fleet(clusters))),
        )?;
        targets.check(holds, format!("the planner: 10,000 clusters at most 12 times 1,000 ({format})"));
    }
    match find(["git"]) {
        Ok([git]) => writing(&planner, &git, &graph_file, targets)?,
        Err(missing) => println!("\nSKIPPED writing a wave: {missing}"),
    }
    Ok(())
}

/// Compares writing a wave with checking the same files, and with checking the wave as its pull request is.
fn writing(planner: &Path, git: &Path, graph_file: &Path, targets: &mut Targets) -> Result<()> {
    let (checker, folder) = (built_checker("release")?, tempfile::tempdir()?);
    for index in 0..WAVE {
        let site = cluster(index)
            .map(|it| without_status(merge(it, &release(&format!("4.18.{}", index % PATCHES)))));
        write(&folder.path().join(format!("{index}/cluster.yaml")), yaml(&site)?)?;
    }
    commit_all(git, folder.path())?;
    let timed = |program: &Path, arguments: &[&str]| {
        let mut command = Command::new(program);
        command.current_dir(folder.path()).args(arguments).arg("--graph").arg(graph_file).arg(".");
        let before = cpu_so_far()?;
        anyhow::Ok((run(&mut command)?, cpu_so_far()? - before))
    };
    let [mut checking, mut writing, mut comparing] = [(); 3].map(|()| Vec::new());
    for _ in 0..RUNS {
        checking.push(timed(&checker, &[])?.1);
        let (report, cpu) = timed(planner, &["--write", "--to=4.20", "--soak=0s"])?;
        ensure!(report.contains(&format!(": {WAVE} written.")), "the planner said {report}");
        writing.push(cpu);
        comparing.push(timed(&checker, &["--base=HEAD"])?.1);
        run(Command::new(git).current_dir(folder.path()).args(["checkout", "--quiet", "."]))?;
    }
    let [checking, writing, comparing] = [checking, writing, comparing].map(|cpu| quantile(&cpu, 0.5));
    heading("Writing a wave", &["1,000 clusters, with a file each", "CPU", "Of the checker's"]);
    for (title, cpu) in [
        ("The checker", checking),
        ("The checker with `--base`, on the wave", comparing),
        ("`--write`", writing),
    ] {
        println!("| {title} | {cpu:.2} s | {:.1} times |", cpu / checking);
    }
    targets.check(writing <= 3.0 * checking, "writing a wave: at most three times the CPU of checking");
    Ok(())
}

/// A cluster on some patch of 4.18, whose pools are on 4.18, 4.16 and 4.15.
fn lagging(index: usize) -> Site {
    let version = |minor: usize| format!("4.{minor}.{}", index % PATCHES);
    let at =
        |object, minor, status| merge(merge(object, &release(&version(minor))), &json!({"status": status}));
    let [own, first, second, third] = cluster(index);
    let history = json!([{"version": version(18), "state": "Completed"}]);
    let pool = |object, minor| at(object, minor, json!({"version": version(minor)}));
    let status = json!({"version": {"desired": {"version": version(18)}, "history": history}});
    [at(own, 18, status), pool(first, 18), pool(second, 16), pool(third, 15)]
}

fn graph() -> Value {
    let versions = (18..=20).flat_map(|minor| (0..PATCHES).map(move |patch| format!("4.{minor}.{patch}")));
    let node = |(index, version)| json!({"version": version, "payload": format!("ocp@sha256:{index:064}")});
    let nodes: Vec<_> = versions.enumerate().map(node).collect();
    let pairs = (0..nodes.len()).flat_map(|to| (0..to).map(move |from| [from, to]));
    let edges: Vec<_> = pairs.filter(|[from, to]| to / PATCHES <= from / PATCHES + 1).collect();
    json!({"nodes": nodes, "edges": edges})
}
