//! What `--crds` costs: a change to one file, and a change to every cluster of a fleet.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use testbed::objects::{text, without_status};
use testbed::programs::{find, run};

use crate::built::Checker;
use crate::sites::{cluster, commit_all, write, yaml};
use crate::timing::median_costs;
use crate::{Targets, heading};

const CLUSTERS: usize = 1_000;

pub fn with_crds(checker: &Checker, targets: &mut Targets) -> Result<()> {
    let Some(crds) = std::env::var_os("CRDS").filter(|path| !path.is_empty()).map(PathBuf::from) else {
        println!("\nSKIPPED the checker with CRDs: set CRDS to a folder with HyperShift's");
        return Ok(());
    };
    match find(["git"]) {
        Ok([git]) => measure(checker, &std::path::absolute(crds)?, &git, targets)?,
        Err(missing) => println!("\nSKIPPED the checker with CRDs: {missing}"),
    }
    Ok(())
}

fn measure(checker: &Checker, crds: &Path, git: &Path, targets: &mut Targets) -> Result<()> {
    heading("The checker with CRDs", &["Changed, of 1,000 clusters with three pools each", "Time", "CPU"]);
    let folder = tempfile::tempdir()?;
    let lay_out = |clusters: usize, replicas: usize| {
        (0..clusters).try_for_each(|index| {
            let mut site = cluster(index).map(without_status);
            site[0]["spec"]["nodeSelector"] = json!({"size": replicas.to_string()});
            site[1..].iter_mut().for_each(|pool| pool["spec"]["replicas"] = replicas.into());
            write(&folder.path().join(format!("{index}/cluster.yaml")), yaml(&site)?)
        })
    };
    lay_out(CLUSTERS, 2)?;
    commit_all(git, folder.path())?;

    for (title, changed, limit) in [("One file", 1, 1.0), ("Every cluster and pool", CLUSTERS, 10.0)] {
        lay_out(changed, 3)?;
        let mut command = checker.on(folder.path());
        command.args(["--base=HEAD", "--crds"]).arg(crds);
        let report: Value = serde_json::from_str(&run(&mut command)?)?;
        let lacks_a_crd = |note: &Value| text(note).contains("schemas were not checked");
        ensure!(
            report["objects"] == 4 * CLUSTERS
                && !report["notes"].as_array().into_iter().flatten().any(lacks_a_crd),
            "the checker did not judge every schema: {}",
            report["notes"]
        );
        let [cost] = median_costs([vec![command]])?;
        println!("| {title} | {:.2} s | {:.2} s |", cost.seconds, cost.cpu);
        targets.check(cost.cpu < limit, format!("the checker with CRDs: under {limit} s of CPU ({title})"));
    }
    Ok(())
}
