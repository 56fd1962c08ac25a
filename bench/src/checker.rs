//! How the offline checker's time and memory grow with a fleet.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::{Targets, heading, quantile};
use testbed::files::in_project;
use testbed::objects::{base, patched};
use testbed::programs::{find, run};

const RUNS: usize = 5;

pub fn growth(targets: &mut Targets) -> Result<()> {
    let mut build = Command::new("cargo");
    build.current_dir(in_project("")).args([
        "build",
        "--locked",
        "--release",
        "--package=cluster-lifecycle-check",
        "--message-format=json",
    ]);
    let messages = run(&mut build)?;
    let executable =
        |line| Some(serde_json::from_str::<Value>(line).ok()?["executable"].as_str()?.to_owned());
    let checker = messages.lines().find_map(executable).unwrap_or_default();

    let folder = tempfile::tempdir()?;
    let sizes = [1_000, 10_000];
    let dumps = sizes.map(|clusters| folder.path().join(format!("{clusters}.yaml")));
    sizes.iter().zip(&dumps).try_for_each(|(clusters, path)| write_dump(*clusters, path))?;
    let mut seconds = [Vec::new(), Vec::new()];
    for _ in 0..RUNS {
        for ((clusters, dump), seconds) in sizes.iter().zip(&dumps).zip(&mut seconds) {
            let start = Instant::now();
            let report = run(Command::new(&checker).arg("--format=json").arg(dump))?;
            seconds.push(start.elapsed().as_secs_f64());
            ensure!(
                serde_json::from_str::<Value>(&report)? == json!({"objects": clusters * 4, "findings": []}),
                "the checker said {report}"
            );
        }
    }
    let seconds = seconds.map(|runs| quantile(&runs, 0.5));
    let memory = dumps.each_ref().map(|dump| peak_kib(&checker, dump));

    heading("The checker", &["Clusters, with three pools each", "File", "Time", "Memory"]);
    for index in 0..sizes.len() {
        let memory =
            memory[index].map_or("SKIPPED: needs GNU time".into(), |kib| format!("{} MiB", kib >> 10));
        println!(
            "| {} | {} MiB | {:.2} s | {memory} |",
            sizes[index],
            dumps[index].metadata()?.len() >> 20,
            seconds[index]
        );
    }
    targets.check(
        seconds[1] <= 12.0 * seconds[0],
        "the checker: 10,000 clusters in at most 12 times the time of 1,000",
    );
    targets.check(
        memory[0].zip(memory[1]).is_none_or(|(small, large)| large <= 12 * small),
        "the checker: at most 12 times the memory",
    );
    Ok(())
}

/// As `kubectl get -o yaml` writes it: one List.
fn write_dump(clusters: usize, path: &Path) -> Result<()> {
    let mut items = vec![base("supported-versions")];
    for cluster in (0..clusters).map(|index| format!("cluster-{index}")) {
        items.push(patched("hostedcluster", json!({"metadata": {"name": cluster}})));
        let pool = |index| json!({"metadata": {"name": format!("{cluster}-{index}")}, "spec": {"clusterName": cluster}});
        items.extend((0..3).map(|index| patched("nodepool", pool(index))));
    }
    Ok(std::fs::write(
        path,
        serde_saphyr::to_string(&json!({"apiVersion": "v1", "kind": "List", "items": items}))?,
    )?)
}

fn peak_kib(checker: &str, dump: &Path) -> Option<u64> {
    let [time] = find(["time"]).ok()?;
    let output = Command::new(time).args(["--format=%M", checker]).arg(dump).output().ok()?;
    String::from_utf8_lossy(&output.stderr).trim().parse().ok()
}
