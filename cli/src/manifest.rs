//! What the checker keeps of one Kubernetes object.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use cluster_lifecycle_engine::kinds::{Kind, Object, Resource, SupportedVersions};
use cluster_lifecycle_engine::view::read_json;
use serde_json::Value;

use crate::crd_defaults;
use crate::lines::Lines;
use crate::source::Mistake;
use crate::yaml::Node;

/// Each kind that is kept has one group, so the kind stands for both.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Id {
    pub kind: &'static str,
    pub namespace: String,
    pub name: String,
}

pub enum Content {
    Judged(Object),
    SupportedVersions(Box<SupportedVersions>),
    /// Kept only for its [`Claim`].
    MachinePool,
}

/// A Cluster's or MachinePool's reference to a ROSA object, which Cluster API then labels.
pub struct Claim {
    pub kind: &'static str,
    pub name: String,
    pub cluster: String,
}

pub struct Manifest {
    /// The namespace is empty if the manifest names none, and so is the name under `generateName`.
    pub id: Id,
    pub content: Content,
    pub claim: Option<Claim>,
    pub lines: Lines,
    /// Tells a second copy from a different definition.
    pub digest: u64,
}

/// `None` for other kinds, and for YAML that is no Kubernetes object.
pub struct Recognised(pub Result<Option<Manifest>, Mistake>);

impl From<Node> for Recognised {
    fn from(node: Node) -> Self {
        Self(recognise(node))
    }
}

fn recognise(node: Node) -> Result<Option<Manifest>, Mistake> {
    let (Some(api_version), Some(kind)) = (node.text_at("apiVersion"), node.text_at("kind")) else {
        return Ok(None);
    };
    let group = api_version.rsplit_once('/').map_or("", |(group, _)| group);
    let text = |path| node.text_at(path).unwrap_or_default().to_owned();
    let id = |kind| Id { kind, namespace: text("metadata.namespace"), name: text("metadata.name") };

    if let Some(kind) = judged_kind(&node, group, kind)? {
        let (id, lines) = (id(kind.names().kind), Lines::of(kind, &node)?);
        check_names(&node, &lines)?;
        let claim = claim(&node, "spec.controlPlaneRef", Kind::RosaControlPlane, &id.name);
        let mut json = node.into_json();
        crd_defaults::apply(kind, &mut json);
        let content = Content::Judged(Object::from_json(kind, &json));
        return Ok(Some(Manifest { id, content, claim, lines, digest: digest(json) }));
    }
    let lines = Lines::starting_at(node.line());
    Ok(match (group, kind) {
        ("cluster.x-k8s.io", "MachinePool") => {
            let claim = claim(
                &node,
                "spec.template.spec.infrastructureRef",
                Kind::RosaMachinePool,
                &text("spec.clusterName"),
            );
            Some(Manifest { id: id("MachinePool"), content: Content::MachinePool, claim, lines, digest: 0 })
        }
        ("", "ConfigMap") if text("metadata.name") == SupportedVersions::NAME => {
            let (id, json) = (id(SupportedVersions::NAMES.kind), node.into_json());
            let mut config_map = Box::<SupportedVersions>::default();
            read_json(config_map.as_mut(), &json);
            Some(Manifest {
                id,
                content: Content::SupportedVersions(config_map),
                claim: None,
                lines,
                digest: digest(json),
            })
        }
        _ => None,
    })
}

fn judged_kind(node: &Node, group: &str, kind: &str) -> Result<Option<Kind>, Mistake> {
    let is_alike = |known: &&Kind| {
        known.names().kind.eq_ignore_ascii_case(kind) && known.names().group.eq_ignore_ascii_case(group)
    };
    let Some(&known) = Kind::ALL.iter().find(is_alike) else { return Ok(None) };
    for (key, written, right) in
        [("kind", kind, known.names().kind), ("apiVersion", group, known.names().group)]
    {
        if written != right {
            let line = node.member(key).map_or(1, |member| member.line);
            return Err(Mistake {
                line,
                cause: format!("{written} is in the wrong letter case; write {right}"),
            });
        }
    }
    Ok(Some(known))
}

/// A name such as `2024` or `no` would otherwise be lost, and the object matched with the wrong one.
fn check_names(node: &Node, lines: &Lines) -> Result<(), Mistake> {
    let is_not_text = |path: &&str| {
        node.at(path).is_some_and(|name| !matches!(name, Node::Scalar(Value::String(_) | Value::Null)))
    };
    match ["metadata.name", "metadata.namespace"].into_iter().find(is_not_text) {
        Some(path) => Err(Mistake { line: lines.find(path), cause: format!("{path} is not text; quote it") }),
        None => Ok(()),
    }
}

fn claim(node: &Node, path: &str, kind: Kind, cluster: &str) -> Option<Claim> {
    let (reference, kind) = (node.at(path)?, kind.names().kind);
    let name = reference.text_at("name").filter(|_| reference.text_at("kind") == Some(kind))?;
    Some(Claim { kind, name: name.to_owned(), cluster: cluster.to_owned() })
}

fn digest(mut json: Value) -> u64 {
    // One copy may spell out the namespace that another leaves to --namespace.
    if let Some(Value::Object(metadata)) = json.get_mut("metadata") {
        metadata.remove("namespace");
    }
    BuildHasherDefault::<DefaultHasher>::new().hash_one(json)
}
