//! A topology's variables, which must fit the schemas in its ClusterClass.

use std::collections::{BTreeMap, HashMap};

use cluster_lifecycle_engine::model::Finding;

use super::review::Review;
use crate::schema::fields::Fields;
use crate::schema::objects::Objects;
use crate::schema::openapi::{Schema, faults, nearest};
use crate::schema::references::workers;
use crate::schema::refusal::report_faults;
use crate::yaml::Node;

const VARIABLES: &str = "spec.topology.variables";

/// For each ClusterClass by its position, the schema of each variable. All its Clusters share them.
pub struct Variables(HashMap<usize, BTreeMap<String, Schema>>);

impl Variables {
    pub fn new(objects: &Objects) -> Self {
        let schema =
            |it: &Node| Some((it.text_at("name")?.to_owned(), Schema::new(it.at("schema.openAPIV3Schema")?)));
        let classes = objects.all.iter().enumerate().filter(|(_, object)| object.kind() == "ClusterClass");
        Self(
            classes
                .map(|(at, it)| {
                    (at, it.now().entries_at("spec.variables").iter().filter_map(schema).collect())
                })
                .collect(),
        )
    }

    pub fn check(&self, review: &mut Review, position: usize, class: &Node, keeps_its_class: bool) {
        let Some(schemas) = self.0.get(&position) else { return };
        let earlier = review.object.earlier().filter(|_| keeps_its_class).map(values).unwrap_or_default();
        let earlier: HashMap<_, _> = earlier.into_iter().map(|it| ((it.owner, it.name), it.value)).collect();
        // An extension may define variables of its own, which no file shows.
        let discovers = |patch: &Node| patch.has("external.discoverVariablesExtension");
        let has_hidden_ones = class.entries_at("spec.patches").iter().any(discovers);

        for Variable { owner, name, path, value } in values(review.object.now()) {
            let before = earlier.get(&(owner, name));
            if let Some(schema) = schemas.get(name) {
                let found =
                    faults(schema, &format!("{path}.value"), value.to_json(), before.map(|it| it.to_json()));
                report_faults(found, review.object.may_be_partial, review.report);
            } else if !has_hidden_ones && before.is_none() {
                let near = nearest(name, schemas.keys().map(String::as_str));
                let remedy =
                    near.map_or("remove it, or define it there".to_owned(), |it| format!("write {it}"));
                review.refuse(
                    &format!("{path}.name"),
                    format!("the ClusterClass has no variable {name}"),
                    remedy,
                );
            }
        }

        let missing = |cluster: &Node| {
            let is_set =
                |name| cluster.entries_at(VARIABLES).iter().any(|it| it.text_at("name") == Some(name));
            let required = class.entries_at("spec.variables").iter().filter(|it| it.is_true("required"));
            let names = required.filter_map(|it| it.text_at("name"));
            let missing =
                names.filter(|name| !is_set(*name) && schemas.get(*name).is_some_and(|it| !it.has_default()));
            missing
                .map(|name| {
                    Finding::new(
                        VARIABLES,
                        format!("the ClusterClass requires the variable {name}"),
                        "add it",
                    )
                })
                .collect()
        };
        if keeps_its_class {
            review.refuse_new(missing);
        } else {
            review.report.findings.extend::<Vec<_>>(missing(review.object.now()));
        }
    }
}

struct Variable<'n> {
    /// The part of the topology that sets it, and the name of that part if it is a worker.
    owner: (&'static str, Option<&'n str>),
    name: &'n str,
    path: String,
    value: &'n Node,
}

/// The topology's own variables, and the overrides of its control plane and its workers.
fn values(cluster: &Node) -> Vec<Variable<'_>> {
    let own = [VARIABLES, "spec.topology.controlPlane.variables.overrides"]
        .map(|path| ((path, None), path.to_owned(), cluster.entries_at(path)));
    let of_workers = workers(cluster).map(|(list, path, worker)| {
        (
            (list, worker.text_at("name")),
            path + ".variables.overrides",
            worker.entries_at("variables.overrides"),
        )
    });
    let mut all = Vec::new();
    for (owner, path, entries) in own.into_iter().chain(of_workers) {
        all.extend(entries.iter().enumerate().filter_map(|(index, entry)| {
            let (name, value) = (entry.final_text("name")?, entry.written("value")?);
            Some(Variable { owner, name, path: format!("{path}[{index}]"), value })
        }));
    }
    all
}
