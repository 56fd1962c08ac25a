//! A folder with a fleet and its graphs, and short ways to write both.

use std::process::Command;

use serde_json::{Value, json};
use testbed::folder::Folder;
use testbed::objects::{merge, text};

pub const PLANNER: &str = env!("CARGO_BIN_EXE_cluster-lifecycle-plan");
pub const CHANNELS: &str = "io.openshift.upgrades.graph.release.channels";

/// Reaches 4.20.7 from 4.18.5 in two steps.
pub const PLAIN: &str = "4.18.5>4.19.9 4.19.9>4.20.7";

pub fn digest(version: &str, architecture: &str) -> String {
    let hex: String = [version, architecture].concat().bytes().map(|byte| format!("{byte:02x}")).collect();
    format!("sha256:{hex:0>64}")
}

/// From edges: `a>b` is recommended, and `a?b` has the risk `Leak`.
pub fn graph(edges: &str) -> Value {
    graph_of("amd64", edges)
}

pub fn graph_of(architecture: &str, edges: &str) -> Value {
    let mut versions: Vec<_> = edges.split([' ', '>', '?']).filter(|it| !it.is_empty()).collect();
    versions.sort_unstable();
    versions.dedup();
    let node = |version: &&str| {
        let metadata = if architecture == "multi" {
            json!({"release.openshift.io/architecture": "multi"})
        } else {
            json!({})
        };
        json!({"version": version, "payload": format!("quay.io/ocp@{}", digest(version, architecture)), "metadata": metadata})
    };
    let index = |version| versions.binary_search(&version).unwrap();
    let pairs = |mark| edges.split(' ').filter_map(move |edge| edge.split_once(mark));
    let risky: Vec<_> = pairs('?').map(|(from, to)| json!({"from": from, "to": to})).collect();
    json!({
        "nodes": Vec::from_iter(versions.iter().map(node)),
        "edges": Vec::from_iter(pairs('>').map(|(from, to)| [index(from), index(to)])),
        "conditionalEdges": [{"edges": risky, "risks": [{"name": "Leak", "url": "https://example.com/leak"}]}],
    })
}

pub fn image(version: &str) -> String {
    format!("mirror.example.com/ocp:{version}-x86_64")
}

pub fn with_image(object: Value, image: &str) -> Value {
    merge(object, &json!({"spec": {"release": {"image": image}}}))
}

pub fn operator(lowest: &str, highest: &str) -> Value {
    json!({
        "apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "supported-versions", "namespace": "hypershift"},
        "data": {"supported-versions": json!({"versions": [highest, lowest]}).to_string()},
    })
}

pub fn cluster(name: &str, version: &str) -> Value {
    json!({
        "apiVersion": "hypershift.openshift.io/v1beta1", "kind": "HostedCluster",
        "metadata": {"name": name, "namespace": "clusters"},
        "spec": {"release": {"image": image(version)}},
        "status": {"version": {"desired": {"version": version}, "history": [{"version": version, "state": "Completed"}]}},
    })
}

/// The HostedCluster `prod`, with a patch.
pub fn prod(version: &str, patch: Value) -> Value {
    merge(cluster("prod", version), &patch)
}

pub fn held() -> Value {
    json!({"status": {"conditions": [{"type": "ClusterVersionUpgradeable", "status": "False", "message": "Removed APIs are in use"}]}})
}

pub fn pool(cluster: &str, name: &str, version: &str) -> Value {
    json!({
        "apiVersion": "hypershift.openshift.io/v1beta1", "kind": "NodePool",
        "metadata": {"name": name, "namespace": "clusters"},
        "spec": {"clusterName": cluster, "release": {"image": image(version)}},
        "status": {"version": version},
    })
}

pub fn rosa(name: &str, version: &str) -> Value {
    json!({
        "apiVersion": "controlplane.cluster.x-k8s.io/v1beta2", "kind": "ROSAControlPlane",
        "metadata": {"name": name, "namespace": "clusters", "labels": {"cluster.x-k8s.io/cluster-name": name}},
        "spec": {"version": version},
        "status": {"version": version},
    })
}

pub fn rosa_pool(cluster: &str, name: &str, version: Option<&str>) -> Value {
    json!({
        "apiVersion": "infrastructure.cluster.x-k8s.io/v1beta2", "kind": "ROSAMachinePool",
        "metadata": {"name": name, "namespace": "clusters", "labels": {"cluster.x-k8s.io/cluster-name": cluster}},
        "spec": {"version": version},
    })
}

pub struct Site(Folder);

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Site {
    /// `fleet.json` has these objects, and `operator.json` an operator that supports every version here.
    pub fn new(objects: &[Value], graph: &Value) -> Self {
        let site = Self(Folder::new());
        site.write("operator.json", operator("4.14", "4.30").to_string());
        site.write("fleet.json", json!({"apiVersion": "v1", "kind": "List", "items": objects}).to_string());
        site.write("graph.json", graph.to_string());
        site.write("settings.json", "{}");
        site
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        self.0.write(name, content);
        self
    }

    #[cfg(unix)]
    pub fn link(&self, name: &str, target: &std::path::Path) {
        self.0.link(name, target);
    }

    pub fn settings(&self, settings: Value) -> &Self {
        self.write("settings.json", settings.to_string())
    }

    /// With none of the caller's proxies, CAs or clusters.
    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = self.0.command(program);
        command.args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        Run::of(
            &mut self
                .command(PLANNER, &format!("--settings settings.json operator.json fleet.json {arguments}")),
        )
    }

    pub fn plan(&self, target: &str) -> Run {
        self.run(&format!("--format json --graph graph.json --to {target}"))
    }
}

/// The plan of the first cluster.
pub fn plan(objects: &[Value], edges: &str, target: &str) -> Value {
    Site::new(objects, &graph(edges)).plan(target).first()
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Also holds the exit code to their states.
    pub fn clusters(&self) -> Vec<Value> {
        let report: Value = serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{self:?}"));
        let clusters = list(&report["clusters"]).to_vec();
        let is_held_up = clusters.iter().any(|it| it["state"] == "blocked" || it["state"] == "unknown");
        assert_eq!(self.code, i32::from(is_held_up), "{self:?}");
        clusters
    }

    pub fn first(&self) -> Value {
        self.clusters().remove(0)
    }

    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert!(self.code == 2 && self.stdout.is_empty() && self.stderr.contains(cause), "{cause}: {self:?}");
    }
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

/// A cluster's state and steps, as `ready: prod 4.19.9, workers 4.19.9`. A step that keeps the version is a `clean-up`.
pub fn course(cluster: &Value) -> String {
    let step = |step: &Value| match step["from"] == step["to"] {
        true => "clean-up".to_owned(),
        false => format!("{} {}", text(&step["name"]), text(&step["to"])),
    };
    let steps: Vec<_> = list(&cluster["steps"]).iter().map(step).collect();
    format!("{}: {}", text(&cluster["state"]), steps.join(", ")).trim_end_matches([':', ' ']).to_owned()
}

#[track_caller]
pub fn assert_says(lines: &Value, expected: &str) {
    assert!(list(lines).iter().any(|line| text(line).contains(expected)), "{expected} is not in {lines:#}");
}

/// The value that each step gives a field: empty if it leaves it, and `-` if it removes it.
pub fn values(cluster: &Value, field: &str) -> Vec<String> {
    let of_step = |step: &Value| {
        let change = list(&step["changes"]).iter().find(|change| change["field"] == field);
        change.map_or("", |change| change["value"].as_str().unwrap_or("-")).to_owned()
    };
    list(&cluster["steps"]).iter().map(of_step).collect()
}

/// The patch that gives an object one condition.
pub fn condition(kind: &str, status: &str) -> Value {
    json!({"status": {"conditions": [{"type": kind, "status": status, "message": "see the operator"}]}})
}

/// The patch that waives a rule.
pub fn waiver(rule: &str) -> Value {
    json!({"metadata": {"annotations": {"cluster-lifecycle-policy/skip": rule}}})
}

/// Lists the channels of some of a graph's releases.
pub fn with_channels(mut graph: Value, channels: &[(&str, &str)]) -> Value {
    for (version, list) in channels {
        let nodes = graph["nodes"].as_array_mut().unwrap();
        nodes.iter_mut().find(|node| node["version"] == *version).unwrap()["metadata"][CHANNELS] =
            json!(list);
    }
    graph
}
