//! The objects in a document: itself, or those in its lists and in Open Cluster Management's wrappers.

use std::sync::Arc;

use super::node::Node;

const WORK: &str = "work.open-cluster-management.io/";
const POLICY: &str = "policy.open-cluster-management.io/";

pub struct Item<'n> {
    pub node: &'n Node<'n>,
    /// The items of a typed list have neither of these, and take them from the list.
    pub api_version: &'n str,
    pub kind: &'n str,
    /// The namespace and name of the outermost wrapper, which tell one managed cluster from another.
    pub wrapper: Option<Arc<[String; 2]>>,
    /// Its own text, if that is JSON and is known.
    pub json: Option<&'n str>,
}

#[derive(Default)]
pub struct Contents<'n> {
    pub items: Vec<Item<'n>>,
    /// Each `object-templates-raw`: a ConfigurationPolicy's templates as one text.
    pub raw_templates: Vec<(Item<'n>, &'n str)>,
    /// An empty List is a Kubernetes document too.
    pub is_kubernetes: bool,
    /// kubectl writes a List's kind after its items.
    pub lacks_kind: bool,
}

impl<'n> Contents<'n> {
    pub fn of(root: &'n Node<'n>) -> Self {
        let mut contents = Self::default();
        contents.add(root, ("", ""), &None);
        contents
    }

    pub fn add_templates(&mut self, templates: &'n [Node<'n>], wrapper: &Option<Arc<[String; 2]>>) {
        for template in templates {
            let forbids =
                template.text_at("complianceType").is_some_and(|it| it.eq_ignore_ascii_case("mustnothave"));
            // One with no spec only waits for a status, or sets a label.
            let defines =
                |object: &&Node| ["spec", "data", "items"].iter().any(|key| object.member(key).is_some());
            if let Some(object) = template.at("objectDefinition").filter(|object| !forbids && defines(object))
            {
                self.add(object, ("", ""), wrapper);
            }
        }
    }

    fn add(&mut self, node: &'n Node<'n>, of_list: (&'n str, &'n str), wrapper: &Option<Arc<[String; 2]>>) {
        if let Node::List(entries) = node {
            self.is_kubernetes |= entries.is_empty();
            return entries.iter().for_each(|entry| self.add(entry, of_list, wrapper));
        }
        let api_version = node.text_at("apiVersion").unwrap_or(of_list.0);
        let kind = node.text_at("kind").or(of_list.1.strip_suffix("List")).unwrap_or_default();
        let is_list = kind.ends_with("List") && node.member("spec").is_none();
        self.is_kubernetes |= is_list || !api_version.is_empty() && !kind.is_empty();
        let item = |wrapper| Item { node, api_version, kind, wrapper, json: None };
        let inside = || {
            let text = |path| node.text_at(path).unwrap_or_default().to_owned();
            wrapper.clone().or_else(|| Some(Arc::new([text("metadata.namespace"), text("metadata.name")])))
        };
        match kind {
            "" if api_version == "v1" && node.member("items").is_some() => self.lacks_kind = true,
            _ if is_list || kind.is_empty() && !node.entries_at("items").is_empty() => {
                node.entries_at("items")
                    .iter()
                    .for_each(|entry| self.add(entry, (api_version, kind), wrapper));
            }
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
