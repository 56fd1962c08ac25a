//! What a change will do.

mod cluster_api;
mod formats;
mod hypershift;
mod topologies;

use serde_json::Value;
use testbed::files::parse_documents;
use testbed::objects::{base, merge};

use crate::project::{Project, Run};

/// Objects as Git holds them. Each is written in YAML as a merge patch, with its base under `from`.
#[derive(Clone)]
struct Objects(Vec<Value>);

impl Objects {
    fn of(patches: &[&str]) -> Self {
        patches.iter().fold(Self(Vec::new()), |objects, patch| objects.with(patch))
    }

    fn with(&self, patch: &str) -> Self {
        let mut patch = yaml(patch);
        let from = patch.as_object_mut().unwrap().remove("from");
        let start = from
            .map_or_else(|| yaml("{metadata: {namespace: clusters}}"), |name| base(name.as_str().unwrap()));
        let object = merge(merge(start, &yaml("{status: null, metadata: {finalizers: null}}")), &patch);
        Self([self.0.clone(), vec![object]].concat())
    }

    /// Patches the first object of a kind.
    fn edit(&self, kind: &str, patch: &str) -> Self {
        let mut objects = self.0.clone();
        let object = objects.iter_mut().find(|object| object["kind"] == kind).unwrap();
        *object = merge(object.take(), &yaml(patch));
        Self(objects)
    }

    fn without(&self, kind: &str) -> Self {
        Self(self.0.iter().filter(|object| object["kind"] != kind).cloned().collect())
    }

    fn text(&self) -> String {
        self.0.iter().map(|object| format!("---\n{object}\n")).collect()
    }

    fn changed_to(&self, after: &Self) -> Project {
        let project = Project::committed(&[("fleet.yaml", self.text())]);
        project.write("fleet.yaml", after.text());
        project
    }

    /// The lines of the effects, without the totals.
    #[track_caller]
    fn effects(&self, after: &Self) -> Vec<String> {
        effects_in(&self.changed_to(after).check("--base main ."))
    }

    #[track_caller]
    fn effects_of(&self, kind: &str, patch: &str) -> Vec<String> {
        self.effects(&self.edit(kind, patch))
    }
}

fn yaml(text: &str) -> Value {
    parse_documents(text).unwrap().remove(0)
}

#[track_caller]
fn effects_in(run: &Run) -> Vec<String> {
    let (_, effects) = run.stdout.split_once("\nEffects: ").unwrap_or_else(|| panic!("{run:?}"));
    let lines = effects.lines().skip(1).filter(|line| line.starts_with(' '));
    lines.map(|line| line.split_whitespace().collect::<Vec<_>>().join(" ").replace("clusters/", "")).collect()
}

fn hosted() -> Objects {
    Objects::of(&[
        "{from: hostedcluster, spec: {platform: {type: Agent, agent: {agentNamespace: hosts}}}}",
        "{from: nodepool, spec: {platform: {type: Agent}}}",
    ])
}

fn release(version: &str) -> String {
    format!("{{spec: {{release: {{image: 'quay.io/openshift-release-dev/ocp-release:{version}-multi'}}}}}}")
}
