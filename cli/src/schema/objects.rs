//! The objects of our API groups in one list, whether or not the engine knows their kinds.

use std::collections::HashMap;
use std::sync::OnceLock;

use serde_json::Value;

use super::fields::Fields;
use crate::changes::{Action, Changes, Locations, ObjectChange, OtherChange};
use crate::manifest::{Document, Origin};
use crate::yaml::{self, Node};

pub const CLUSTER_API: &str = "cluster.x-k8s.io";
pub const HYPERSHIFT: &str = "hypershift.openshift.io";
const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    /// The change creates or edits it.
    Written,
    Unchanged,
    /// Only a dump or the live cluster holds it.
    InCluster,
    Removed,
}

pub struct Object<'a> {
    /// The object after the change. For a removed one, it is the one in the base.
    pub document: &'a Document,
    pub namespace: &'a str,
    pub state: State,
    /// Another file or tool may add to it, as with the resource of an overlay that could not be rendered.
    pub may_be_partial: bool,
    in_git: Option<&'a Document>,
    in_dump: Option<&'a Document>,
}

impl<'a> Object<'a> {
    fn of_known_kind(change: &ObjectChange<'a>) -> Option<Self> {
        let state = match change.action {
            Action::Delete => State::Removed,
            _ if !change.is_in_paths => State::InCluster,
            Action::Unchanged | Action::OutOfSight(_) => State::Unchanged,
            _ => State::Written,
        };
        let [in_git, in_dump] = [change.in_git, change.in_dump].map(|it| it.map(|it| &it.document));
        let object = Self::new(change.manifest, change.namespace, state, in_git, in_dump)?;
        Some(Self { may_be_partial: object.may_be_partial || change.manifest.doubt.is_some(), ..object })
    }

    fn of_other_kind(change: &OtherChange<'a>) -> Option<Self> {
        let (document, state) = match (change.now, change.in_git) {
            (Some(now), _) if !is_ours(&now.group) => return None,
            (Some(now), _) => (now, if change.is_changed() { State::Written } else { State::Unchanged }),
            (None, Some(in_git)) => (in_git, State::Removed),
            (None, None) => (change.in_dump?, State::InCluster),
        };
        Self::new(document, change.namespace, state, change.in_git, change.in_dump)
    }

    fn new(
        document: &'a Document,
        namespace: &'a str,
        state: State,
        in_git: Option<&'a Document>,
        in_dump: Option<&'a Document>,
    ) -> Option<Self> {
        // With no paths, the live objects themselves are checked, and the API server has taken those.
        let state = if matches!(document.source.origin, Origin::Live) { State::InCluster } else { state };
        let may_be_partial = document.is_wrapped;
        is_ours(&document.group).then_some(Self {
            document,
            namespace,
            state,
            may_be_partial,
            in_git,
            in_dump,
        })
    }

    pub fn kind(&self) -> &'a str {
        &self.document.kind_name
    }

    pub fn now(&self) -> &'a Node {
        &self.document.tree
    }

    /// The version that the change is judged against. What runs counts for more than what Git had.
    pub fn earlier(&self) -> Option<&'a Node> {
        Some(&self.in_dump.or(self.in_git)?.tree)
    }

    /// The earlier version, if it is in the same API version and so has its fields in the same places.
    pub fn comparable(&self) -> Option<&'a Node> {
        Some(&self.in_dump.or(self.in_git).filter(|it| it.version == self.document.version)?.tree)
    }

    /// Whether the change takes out a field that a manifest had. A field that a controller added stays.
    pub fn drops(&self, path: &str) -> bool {
        self.now().written(path).is_none()
            && self.comparable().is_some_and(|earlier| earlier.has(path))
            && self.earlier_manifests().iter().any(|manifest| manifest.written(path).is_some())
    }

    /// The object as an apply leaves it: with the live fields that no manifest has had.
    pub fn applied(&self) -> Value {
        let mut object = self.document.json();
        if let Some(live) = self.comparable().filter(|_| self.in_dump.is_some()) {
            keep_unwritten(&mut object, live, &self.earlier_manifests().iter().collect::<Vec<_>>());
        }
        object
    }

    /// What people are known to have written before this change.
    pub fn earlier_manifests(&self) -> Vec<Node> {
        let mut manifests = Vec::from_iter(self.in_git.map(|it| it.tree.clone()));
        if let Some(Document { tree, .. }) = self.in_dump {
            let last_applied = || tree.at("metadata.annotations")?.member(LAST_APPLIED)?.value.text();
            let is_from_a_cluster =
                ["metadata.uid", "metadata.resourceVersion", "status"].iter().any(|it| tree.has(it));
            match last_applied() {
                Some(text) => manifests.extend(yaml::readable(text)),
                None => manifests.extend((!is_from_a_cluster).then(|| tree.clone())),
            }
        }
        manifests
    }
}

fn keep_unwritten(object: &mut Value, live: &Node, manifests: &[&Node]) {
    let Value::Object(members) = object else { return };
    for field in live.members().iter().filter(|it| !it.value.is_null() && it.key != "managedFields") {
        let written: Vec<_> = manifests.iter().filter_map(|it| Some(&it.member(&field.key)?.value)).collect();
        match members.get_mut(field.key.as_str()) {
            Some(value) => keep_unwritten(value, &field.value, &written),
            None if written.is_empty() => drop(members.insert(field.key.to_string(), field.value.to_json())),
            None => {}
        }
    }
}

pub fn is_ours(group: &str) -> bool {
    let is_within =
        |ours| group.strip_suffix(ours).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    is_within(CLUSTER_API) || is_within(HYPERSHIFT)
}

/// How one object names another.
#[derive(Clone, Copy, PartialEq)]
pub struct Target<'a> {
    /// None where the reference leaves it out.
    pub group: Option<&'a str>,
    pub kind: &'a str,
    pub namespace: &'a str,
    pub name: &'a str,
}

/// A kind, a namespace and a name.
type Id<'a> = (&'a str, &'a str, &'a str);

pub struct Objects<'a> {
    pub all: Vec<Object<'a>>,
    namesakes: OnceLock<HashMap<Id<'a>, Locations<'a>>>,
}

impl<'a> Objects<'a> {
    pub fn new(changes: &Changes<'a>) -> Self {
        let known = changes.remaining.iter().chain(&changes.removed).filter_map(Object::of_known_kind);
        let all = known.chain(changes.others.iter().filter_map(Object::of_other_kind)).collect();
        Self { all, namesakes: OnceLock::new() }
    }

    /// The position of the object that `from` means. Folders may stand for different management clusters, so of
    /// several with one name it is the nearest. Of equally near ones it is one that remains, if those all agree.
    pub fn position(&self, target: Target<'a>, from: &Object) -> Option<usize> {
        let namesakes = self.namesakes.get_or_init(|| {
            let mut index = HashMap::<_, Vec<_>>::new();
            for (position, Object { document, namespace, .. }) in self.all.iter().enumerate() {
                let located = (&*document.location, position);
                index.entry(id(&document.kind_name, namespace, &document.name)).or_default().push(located);
            }
            index.into_iter().map(|(id, located)| (id, located.into())).collect()
        });
        let nearest =
            namesakes.get(&id(target.kind, target.namespace, target.name))?.nearest(&from.document.location);
        let (removed, remaining): (Vec<_>, Vec<_>) = nearest
            .iter()
            .map(|(_, position)| *position)
            .filter(|at| target.group.is_none_or(|group| group == self.all[*at].document.group))
            .partition(|at| self.all[*at].state == State::Removed);
        let agree =
            remaining.windows(2).all(|two| self.all[two[0]].document.is_same_as(self.all[two[1]].document));
        remaining.first().or(removed.first()).copied().filter(|_| agree)
    }
}

/// AWS's identities are in no namespace.
fn id<'a>(kind: &'a str, namespace: &'a str, name: &'a str) -> Id<'a> {
    let is_namespaced = !(kind.starts_with("AWSCluster") && kind.ends_with("Identity"));
    (kind, if is_namespaced { namespace } else { "" }, name)
}
