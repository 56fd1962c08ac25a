//! The objects in a document: itself, or those in its lists and in Open Cluster Management's wrappers.

use std::sync::Arc;

use super::kinds::{self, Named};
use crate::yaml::{Node, Value};

const WORK: &str = "work.open-cluster-management.io/";
const POLICY: &str = "policy.open-cluster-management.io/";

/// The namespace and name of the outermost wrapper, which tell one managed cluster from another.
pub type Wrapper = Option<Arc<[String; 2]>>;

pub struct Item<'n> {
    pub node: &'n Node,
    /// An item of a typed list that has no API version and no kind takes them from the list.
    pub api_version: &'n str,
    pub kind: &'n str,
    pub wrapper: Wrapper,
}

#[derive(Default)]
pub struct Contents<'n> {
    pub items: Vec<Item<'n>>,
    /// Each `object-templates-raw`, which holds a ConfigurationPolicy's templates as one text.
    pub raw_templates: Vec<(Item<'n>, &'n str)>,
    /// An empty List is a Kubernetes document too.
    pub is_kubernetes: bool,
    /// kubectl writes a List's kind after its items, so a dump that was cut short has none.
    pub lacks_kind: bool,
}

/// Each object in a document, whatever its kind.
pub fn objects_in(root: &Node) -> Vec<&Node> {
    Contents::of(root).items.into_iter().map(|item| item.node).collect()
}

impl<'n> Contents<'n> {
    pub fn of(root: &'n Node) -> Self {
        let mut contents = Self::default();
        contents.add(root, ("", ""), &None);
        contents
    }

    pub fn add_templates(&mut self, templates: &'n [Node], wrapper: &Wrapper) {
        for template in templates {
            let forbids =
                template.text_at("complianceType").is_some_and(|it| it.eq_ignore_ascii_case("mustnothave"));
            // A template with no spec only waits for a status, or sets a label.
            let defines =
                |object: &&Node| ["spec", "data", "items"].iter().any(|key| object.member(key).is_some());
            if let Some(object) = template.at("objectDefinition").filter(|object| !forbids && defines(object))
            {
                self.add(object, ("", ""), wrapper);
            }
        }
    }

    /// `of_list` is the API version and the kind of the list that the node is in.
    fn add(&mut self, node: &'n Node, of_list: (&'n str, &'n str), wrapper: &Wrapper) {
        if let Value::List(entries) = &node.value {
            self.is_kubernetes |= entries.is_empty();
            return entries.iter().for_each(|entry| self.add(entry, of_list, wrapper));
        }
        let written = |key| node.text_at(key).filter(|text| !text.is_empty());
        let api_version = written("apiVersion").unwrap_or(of_list.0);
        let kind = written("kind").unwrap_or(of_list.1.strip_suffix("List").unwrap_or(of_list.1));
        self.is_kubernetes |= kind.ends_with("List") || !api_version.is_empty() && !kind.is_empty();
        let item = |wrapper| Item { node, api_version, kind, wrapper };
        let inside = || {
            let text = |path| node.text_at(path).unwrap_or_default().to_owned();
            wrapper.clone().or_else(|| Some(Arc::new([text("metadata.namespace"), text("metadata.name")])))
        };

        // To kubectl, any object with items is a list. Other tools go by its kind, so it may be both.
        if node.member("items").is_some() && !matches!(kinds::named(api_version, kind), Named::Ours { .. }) {
            if kind.is_empty() && api_version == "v1" {
                self.lacks_kind = true;
                return;
            }
            node.entries_at("items").iter().for_each(|entry| self.add(entry, (api_version, kind), wrapper));
            if kind.is_empty() || kind.ends_with("List") {
                return;
            }
        }
        match kind {
            "ManifestWork" | "ManifestWorkReplicaSet" if api_version.starts_with(WORK) => {
                let (work, inside) = (node.at("spec.manifestWorkTemplate").or(node.at("spec")), inside());
                let manifests = work.map_or(&[][..], |work| work.entries_at("workload.manifests"));
                manifests.iter().for_each(|manifest| self.add(manifest, ("", ""), &inside));
            }
            "Policy" if api_version.starts_with(POLICY) => {
                self.add_templates(node.entries_at("spec.policy-templates"), &inside());
            }
            "ConfigurationPolicy" if api_version.starts_with(POLICY) => {
                self.add_templates(node.entries_at("spec.object-templates"), &inside());
                self.raw_templates
                    .extend(node.text_at("spec.object-templates-raw").map(|raw| (item(inside()), raw)));
            }
            _ => self.items.push(item(wrapper.clone())),
        }
    }
}
