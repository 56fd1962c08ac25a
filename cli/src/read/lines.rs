//! Where the fields that rules read stand in a text.

use std::fmt::Write;
use std::hash::BuildHasher;
use std::sync::LazyLock;

use cluster_lifecycle_engine::model::Kind;
use cluster_lifecycle_engine::platforms::KINDS;

use foldhash::HashMap;

use super::node::Node;
use super::source::Source;

/// Other tools' annotations hold templates of their own.
const OWN_ANNOTATIONS: &str = "metadata.annotations.cluster-lifecycle-policy/";

pub struct Lines {
    pub start: usize,
    /// The hash of each path, with its offset. A fleet has too many paths to keep them as text.
    fields: Vec<(u64, usize)>,
}

/// A field that still holds `{{ … }}` or `${…}`. It would pass for a host name or an unknown image.
pub struct Placeholder {
    pub offset: usize,
    pub sign: String,
}

impl Lines {
    pub fn of(
        kind: &'static Kind,
        object: &Node,
        source: &Source,
        start: usize,
    ) -> (Self, Option<Placeholder>) {
        static READ: LazyLock<HashMap<&Kind, Read>> =
            LazyLock::new(|| KINDS.iter().map(|&kind| (kind, Read::by(kind))).collect());
        let mut recorder =
            Recorder { source, path: String::with_capacity(128), fields: Vec::new(), placeholder: None };
        recorder.record(object, READ.get(kind), start);
        (Self { start, fields: recorder.fields }, recorder.placeholder)
    }

    /// The offset of this field, or else of its nearest parent.
    pub fn find(&self, path: &str) -> usize {
        let offset = |path| {
            let wanted = hash(path);
            self.fields.iter().find(|(field, _)| *field == wanted).map(|(_, offset)| *offset)
        };
        parents(path).find_map(offset).unwrap_or(self.start)
    }
}

/// A path such as `a.b[0]`, and then each that it is within.
pub fn parents(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| Some(path.rsplit_once(['.', '['])?.0))
}

fn hash(path: &str) -> u64 {
    foldhash::quality::FixedState::default().hash_one(path)
}

/// The keys that rules read within a field. With none, they read the field itself.
#[derive(Default)]
struct Read(Vec<(String, Read)>);

impl Read {
    fn by(kind: &Kind) -> Self {
        let mut root = Self::default();
        for path in kind.paths().iter().filter(|path| !path.starts_with("status")) {
            // Labels have dots in their keys.
            let parts = if path.starts_with("metadata.") { 3 } else { usize::MAX };
            path.splitn(parts, '.').fold(&mut root, |read, key| {
                let position = read.0.iter().position(|(known, _)| known == key).unwrap_or_else(|| {
                    read.0.push((key.to_owned(), Self::default()));
                    read.0.len() - 1
                });
                &mut read.0[position].1
            });
        }
        root
    }
}

struct Recorder<'a> {
    source: &'a Source,
    path: String,
    fields: Vec<(u64, usize)>,
    placeholder: Option<Placeholder>,
}

impl Recorder<'_> {
    /// `read` is None for a member of a map whose keys are the user's own.
    fn record(&mut self, node: &Node, read: Option<&Read>, offset: usize) {
        let length = self.path.len();
        match node {
            Node::Text(text) if read.is_some() || self.path.starts_with(OWN_ANNOTATIONS) => {
                if let Some(sign) = placeholder_in(text) {
                    let sign = format!("{sign} in {}", self.path);
                    self.placeholder.get_or_insert(Placeholder { offset, sign });
                }
            }
            Node::List(entries) if read.is_some() => {
                for (index, entry) in entries.iter().enumerate() {
                    let _ = write!(self.path, "[{index}]");
                    self.record_child(entry, read, entry.start(), offset);
                    self.path.truncate(length);
                }
            }
            Node::Map(members) => {
                let Some(Read(keys)) = read else { return };
                for member in members {
                    let below = keys.iter().find(|(key, _)| key == member.key()).map(|(_, below)| below);
                    if below.is_some() || keys.is_empty() {
                        self.path.extend([if length == 0 { "" } else { "." }, member.key()]);
                        self.record_child(&member.value, below, member.key.as_deref(), offset);
                        self.path.truncate(length);
                    }
                }
            }
            _ => {}
        }
    }

    fn record_child(&mut self, node: &Node, read: Option<&Read>, start: Option<&str>, of_parent: usize) {
        let offset = start.and_then(|start| self.source.offset_of(start)).unwrap_or(of_parent);
        self.fields.push((hash(&self.path), offset));
        self.record(node, read, offset);
    }
}

pub fn placeholder_in(text: &str) -> Option<&'static str> {
    text.contains('{').then(|| ["{{", "${", "{%"].into_iter().find(|sign| text.contains(sign))).flatten()
}
