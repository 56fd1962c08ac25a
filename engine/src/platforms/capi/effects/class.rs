//! What a ClusterClass, its templates and its patches give to one part of a topology.

use serde_json::Value;

use super::family::{CLASS, CLUSTER, referred_to};
use super::fields::references_differ;
use crate::model::effect::{BOTH_SIDES, Json, Link, Side, Subject};

const CLUSTERS: [Link; 2] = [
    Link {
        namespace: Some(&["spec", "topology", "classRef", "namespace"]),
        ..Link::new(CLUSTER, &["spec", "topology", "classRef", "name"])
    },
    Link {
        namespace: Some(&["spec", "topology", "classNamespace"]),
        ..Link::new(CLUSTER, &["spec", "topology", "class"])
    },
];

/// Where a class names the templates that machines are made from, in v1beta2 and then in v1beta1.
const TEMPLATE_NAMES: [&[&str]; 12] = [
    &["spec", "controlPlane", "templateRef", "name"],
    &["spec", "controlPlane", "machineInfrastructure", "templateRef", "name"],
    &["spec", "workers", "machineDeployments", "bootstrap", "templateRef", "name"],
    &["spec", "workers", "machineDeployments", "infrastructure", "templateRef", "name"],
    &["spec", "workers", "machinePools", "bootstrap", "templateRef", "name"],
    &["spec", "workers", "machinePools", "infrastructure", "templateRef", "name"],
    &["spec", "controlPlane", "ref", "name"],
    &["spec", "controlPlane", "machineInfrastructure", "ref", "name"],
    &["spec", "workers", "machineDeployments", "template", "bootstrap", "ref", "name"],
    &["spec", "workers", "machineDeployments", "template", "infrastructure", "ref", "name"],
    &["spec", "workers", "machinePools", "template", "bootstrap", "ref", "name"],
    &["spec", "workers", "machinePools", "template", "infrastructure", "ref", "name"],
];

// Where a class's entry for one part has each of its templates.
pub const CONTROL_PLANE_TEMPLATE: &[&str] = &["templateRef", "ref"];
pub const MACHINE_TEMPLATE: &[&str] = &["machineInfrastructure.templateRef", "machineInfrastructure.ref"];
pub const BOOTSTRAP_TEMPLATE: &[&str] = &["bootstrap.templateRef", "template.bootstrap.ref"];
pub const INFRASTRUCTURE_TEMPLATE: &[&str] = &["infrastructure.templateRef", "template.infrastructure.ref"];

pub fn clusters_of(class: Subject<'_>) -> Vec<Subject<'_>> {
    CLUSTERS.into_iter().flat_map(|link| class.named_by(link)).collect()
}

/// The classes that name a template.
pub fn using(template: Subject<'_>) -> Vec<Subject<'_>> {
    TEMPLATE_NAMES.into_iter().flat_map(|name| template.named_by(Link::new(CLASS, name))).collect()
}

/// The namespace and the name of a Cluster's class.
pub fn name_in(cluster: Subject<'_>, side: Side) -> (&str, Option<&str>) {
    let topology = cluster.json(side).at("spec.topology");
    let namespace = topology.text("classRef.namespace").or(topology.text("classNamespace"));
    (namespace.unwrap_or(cluster.namespace), topology.text("classRef.name").or(topology.text("class")))
}

/// Which part of a topology is meant.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    ControlPlane,
    Deployment,
    Pool,
}

impl Part {
    /// Where a topology and a class have it.
    pub fn path(self) -> &'static str {
        match self {
            Part::ControlPlane => "controlPlane",
            Part::Deployment => "workers.machineDeployments",
            Part::Pool => "workers.machinePools",
        }
    }

    /// Its name among the variables that patches may read.
    pub fn builtin(self) -> &'static str {
        match self {
            Part::ControlPlane => "builtin.controlPlane",
            Part::Deployment => "builtin.machineDeployment",
            Part::Pool => "builtin.machinePool",
        }
    }
}

/// A class as it bears on one part, on one side of the change. Its values are null if the files lack it.
#[derive(Clone, Copy)]
pub struct PartClass<'a> {
    class: Option<Subject<'a>>,
    side: Side,
    part: Part,
    /// The name of a worker's class.
    name: Option<&'a str>,
    pub spec: &'a Value,
    /// What the class says of this part.
    pub entry: &'a Value,
}

/// A template on both sides of the change.
pub struct Template<'a> {
    pub kind: &'a str,
    name: &'a str,
    /// What it gives to the objects that are made from it. None, if the files lack it on either side.
    pub specs: Option<[&'a Value; 2]>,
    pub is_another: bool,
    /// The earlier one comes from an API server, so it has defaults that its manifest never had.
    was_stored: bool,
}

impl Template<'_> {
    /// Whether the field at this dotted path may differ only because a server filled it in.
    pub fn may_be_default(&self, path: &str) -> bool {
        self.was_stored && self.specs.is_some_and(|[_, after]| after.at(path).is_null())
    }

    pub fn described(&self) -> String {
        format!("its class's {} {}", self.kind, self.name)
    }

    /// The kind of the objects that are made from it.
    pub fn makes(&self) -> &str {
        self.kind.trim_end_matches("Template")
    }
}

impl<'a> PartClass<'a> {
    /// `entries` are what the topology says of the part, before the change and after it.
    pub fn of(cluster: Subject<'a>, part: Part, [before, after]: [&'a Value; 2]) -> [Self; 2] {
        BOTH_SIDES.map(|side| {
            let (namespace, class_name) = name_in(cluster, side);
            let class = class_name.and_then(|name| cluster.fleet.named(cluster.id, CLASS, namespace, name));
            let spec = class.map_or(&Value::Null, |class| class.json(side).at("spec"));
            let name = if side == Side::Before { before } else { after }.text("class");
            let entry = match part {
                Part::ControlPlane => Some(spec.at(part.path())),
                _ => spec.entries(part.path()).iter().find(|entry| entry.text("class") == name),
            };
            Self { class, side, part, name, spec, entry: entry.unwrap_or(&Value::Null) }
        })
    }

    pub fn template(classes @ [_, after]: [Self; 2], paths: &[&str]) -> Option<Template<'a>> {
        let object = |it: Self| Some(referred_to(it.class?, it.entry.at_any(paths))?.json(it.side));
        let (objects @ [before, _], reference) = (classes.map(object), after.entry.at_any(paths));
        let [spec_before, spec_after] = objects.map(|object| Some(object?.at("spec.template.spec")));
        Some(Template {
            kind: reference.text("kind")?,
            name: reference.text("name")?,
            specs: spec_before.zip(spec_after).map(<[_; 2]>::from),
            was_stored: before.is_some_and(|object| object.text("metadata.resourceVersion").is_some()),
            is_another: references_differ(classes.map(|it| it.entry.at_any(paths))),
        })
    }

    /// Each patch's condition and definition that may apply to this part. An external patch stands whole.
    pub fn patches(self) -> Vec<(&'a Value, &'a Value)> {
        let of_patch = |patch: &'a Value| {
            let inline = patch.entries("definitions").iter().filter(move |it| self.is_selected_by(it));
            let external = Some(patch).filter(|patch| !patch.at("external").is_null());
            inline.chain(external).map(|definition| (patch.at("enabledIf"), definition))
        };
        self.spec.entries("patches").iter().flat_map(of_patch).collect()
    }

    fn is_selected_by(self, definition: &Value) -> bool {
        let selects = definition.at("selector.matchResources");
        let names = match self.part {
            Part::ControlPlane => return selects.at("controlPlane").as_bool() == Some(true),
            Part::Deployment => selects.entries("machineDeploymentClass.names"),
            Part::Pool => selects.entries("machinePoolClass.names"),
        };
        let name = self.name.unwrap_or_default();
        names.iter().filter_map(Value::as_str).any(|pattern| {
            pattern == name
                || pattern.strip_prefix('*').is_some_and(|end| name.ends_with(end))
                || pattern.strip_suffix('*').is_some_and(|start| name.starts_with(start))
        })
    }

    /// Whether a patch may overwrite the field at this dotted path within a template's spec.
    pub fn may_overwrite(self, template: &Template, path: &str) -> bool {
        let field = format!("/spec/template/spec/{}/", path.replace('.', "/"));
        let overlaps = |operation: &Value| {
            let target = format!("{}/", operation.text("path").unwrap_or_default());
            // Appending to a list leaves the rest of it as the template has it.
            !target.ends_with("/-/") && (field.starts_with(&target) || target.starts_with(&field))
        };
        self.patches().into_iter().any(|(_, definition)| {
            !definition.at("external").is_null()
                || definition.text("selector.kind") == Some(template.kind)
                    && definition.entries("jsonPatches").iter().any(overlaps)
        })
    }
}
