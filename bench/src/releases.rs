//! What a change to one release costs, beside rendering them all.

use std::path::Path;
use std::process::Command;

use anyhow::Result;
use serde_json::{Value, json};
use testbed::objects::without_status;
use testbed::programs::{find, run};

use crate::built::Checker;
use crate::sites::{cluster, commit_all, write, yaml};
use crate::timing::median_costs;
use crate::{Targets, heading};

const RELEASES: usize = 200;
const URL: &str = "https://git.example.com/team/fleet.git";

/// The object that makes the release of this name, with this many replicas in each pool.
type Declaration = fn(&str, usize) -> Value;

pub fn one_among_many(checker: &Checker, targets: &mut Targets) -> Result<()> {
    let git = match find(["git", "helm"]) {
        Ok([git, _]) => git,
        Err(missing) => {
            println!("\nSKIPPED one release among many: {missing}");
            return Ok(());
        }
    };
    heading(
        "One release among many",
        &[&format!("{RELEASES} releases"), "All", "One has changed", "Of the CPU of all"],
    );
    let layouts: [(&str, Declaration); 2] = [("HelmReleases", helm_release), ("Applications", application)];
    for (title, declare) in layouts {
        let folder = tempfile::tempdir()?;
        lay_out(folder.path(), &git, declare)?;
        checker.ensure_it_judges(folder.path(), 4 * RELEASES)?;
        let mut with_base = checker.on(folder.path());
        with_base.arg("--base=HEAD");
        let [all, one] = median_costs([vec![checker.on(folder.path())], vec![with_base]])?;
        println!("| {title} | {:.1} s | {:.2} s | {:.3} |", all.seconds, one.seconds, one.cpu / all.cpu);
        targets.check(
            one.cpu < all.cpu / 10.0 && one.seconds < all.seconds / 10.0,
            format!("one release among {RELEASES}: less than a tenth of rendering all ({title})"),
        );
    }
    Ok(())
}

/// Commits the releases, and then changes the first.
fn lay_out(folder: &Path, git: &Path, declare: Declaration) -> Result<()> {
    let mut objects = cluster(0).map(without_status);
    objects.iter_mut().skip(1).for_each(|pool| pool["spec"]["replicas"] = "REPLICAS".into());
    let template = yaml(&objects)?
        .replace("cluster-0", "{{ .Release.Name }}")
        .replace("REPLICAS", "{{ .Values.replicas }}");
    write(&folder.join("chart/templates/cluster.yaml"), template)?;
    write(&folder.join("chart/Chart.yaml"), "{apiVersion: v2, name: hosted, version: 0.1.0}")?;
    let source = json!({
        "apiVersion": "source.toolkit.fluxcd.io/v1", "kind": "GitRepository", "metadata": {"name": "fleet"},
        "spec": {"url": URL, "ref": {"branch": "main"}},
    });
    write(&folder.join("source.yaml"), yaml(&[source])?)?;
    let release = |index: usize, replicas| {
        write(
            &folder.join(format!("releases/{index}.yaml")),
            yaml(&[declare(&format!("cluster-{index}"), replicas)])?,
        )
    };
    (0..RELEASES).try_for_each(|index| release(index, 2))?;
    commit_all(git, folder)?;
    run(Command::new(git).current_dir(folder).args(["remote", "add", "origin", URL]))?;
    release(0, 3)
}

fn helm_release(name: &str, replicas: usize) -> Value {
    json!({
        "apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": {"name": name},
        "spec": {
            "chart": {"spec": {"chart": "./chart", "sourceRef": {"kind": "GitRepository", "name": "fleet"}}},
            "values": {"replicas": replicas},
        },
    })
}

fn application(name: &str, replicas: usize) -> Value {
    json!({
        "apiVersion": "argoproj.io/v1alpha1", "kind": "Application", "metadata": {"name": name},
        "spec": {"source": {"repoURL": URL, "path": "chart", "helm": {"valuesObject": {"replicas": replicas}}}},
    })
}
