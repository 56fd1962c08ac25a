//! Fleets of HostedClusters, as the files that the commands are timed on.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::{Value, json};
use testbed::objects::{base, patched};
use testbed::programs::run;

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

pub fn upgraded(index: usize) -> Site {
    cluster(index).map(|mut object| {
        object["spec"]["release"]["image"] = "quay.io/openshift-release-dev/ocp-release:4.18.20-multi".into();
        object
    })
}

pub fn pools_of_the_first(index: usize) -> Site {
    let pool = |pool| {
        let (name, spec) =
            (format!("pool-{index}-{pool}"), json!({"clusterName": "cluster-0", "replicas": 0}));
        patched("nodepool", json!({"metadata": {"name": name}, "spec": spec}))
    };
    let [first, ..] = cluster(0);
    [if index == 0 { first } else { pool(0) }, pool(1), pool(2), pool(3)]
}

pub fn colliding(index: usize) -> Site {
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

pub fn files(clusters: usize, folder: &Path, site: fn(usize) -> Site) -> Result<()> {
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

pub fn commit_all(git: &Path, folder: &Path) -> Result<()> {
    let commit = "-c user.name=a -c user.email=a@example.com -c gc.auto=0 commit --quiet --message=a";
    let step = |step: &str| run(Command::new(git).current_dir(folder).args(step.split(' '))).map(drop);
    ["init --quiet", "add --all", commit].into_iter().try_for_each(step)
}
