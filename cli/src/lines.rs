//! Where the fields that rules read stand in a file.

use std::collections::HashMap;
use std::sync::LazyLock;

use cluster_lifecycle_engine::kinds::Kind;

use crate::source::Mistake;
use crate::yaml::{Node, RENDER_FIRST};

const ANNOTATIONS: &str = "metadata.annotations";

pub struct Lines {
    start: u32,
    fields: Vec<(Box<str>, u32)>,
}

impl Lines {
    pub fn starting_at(line: Option<u32>) -> Self {
        Self { start: line.unwrap_or(1), fields: Vec::new() }
    }

    /// Refuses a template that was not rendered, which would otherwise pass for a host name or an unknown image.
    pub fn of(kind: Kind, object: &Node) -> Result<Self, Mistake> {
        static READ: LazyLock<HashMap<Kind, Vec<String>>> = LazyLock::new(|| {
            let outside_status =
                |kind: Kind| kind.paths().into_iter().filter(|path| !path.starts_with("status.")).collect();
            Kind::ALL.iter().map(|&kind| (kind, outside_status(kind))).collect()
        });
        if let Some(line) = map_as_key(object) {
            return Err(not_rendered(line, "{{ }}"));
        }
        let mut lines = Self::starting_at(object.line());
        lines.record(object, "", &READ[&kind].iter().map(String::as_str).collect::<Vec<_>>(), lines.start)?;
        Ok(lines)
    }

    /// The line of this field, or else of its nearest parent.
    pub fn find(&self, mut path: &str) -> u32 {
        loop {
            if let Some((_, line)) = self.fields.iter().find(|(field, _)| **field == *path) {
                return *line;
            }
            match path.rsplit_once(['.', '[']) {
                Some((parent, _)) => path = parent,
                None => return self.start,
            }
        }
    }

    /// `read` holds what is left of each path that rules read and that leads through this node.
    fn record(&mut self, node: &Node, path: &str, read: &[&str], line: u32) -> Result<(), Mistake> {
        match node {
            Node::Scalar(value) if read.contains(&"") => {
                let marker = ["{{", "${"]
                    .into_iter()
                    .find(|marker| value.as_str().is_some_and(|text| text.contains(marker)));
                return marker
                    .map_or(Ok(()), |marker| Err(not_rendered(line, &format!("{marker} in {path}"))));
            }
            Node::Scalar(_) => {}
            Node::List(entries) => {
                for (index, entry) in entries.iter().enumerate() {
                    self.record_child(entry, format!("{path}[{index}]"), read, entry.line().unwrap_or(line))?;
                }
            }
            Node::Map(members) => {
                for member in members {
                    let key = member.key.as_deref().unwrap_or_default();
                    let mut below: Vec<_> = read.iter().filter_map(|rest| after(rest, key)).collect();
                    // Other tools' annotations hold templates of their own.
                    if path == ANNOTATIONS && key.starts_with("cluster-lifecycle-policy/") {
                        below.push("");
                    }
                    if !below.is_empty() || path == ANNOTATIONS {
                        let path = if path.is_empty() { key.to_owned() } else { format!("{path}.{key}") };
                        self.record_child(&member.value, path, &below, member.line)?;
                    }
                }
            }
        }
        Ok(())
    }

    fn record_child(&mut self, node: &Node, path: String, read: &[&str], line: u32) -> Result<(), Mistake> {
        if !read.is_empty() {
            self.record(node, &path, read, line)?;
        }
        self.fields.push((path.into(), line));
        Ok(())
    }
}

/// What is left of a dotted path after its first key.
fn after<'a>(path: &'a str, key: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(key).filter(|_| !key.is_empty())?;
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix('.') }
}

fn map_as_key(node: &Node) -> Option<u32> {
    match node {
        Node::Scalar(_) => None,
        Node::List(entries) => entries.iter().find_map(map_as_key),
        Node::Map(members) => members.iter().find_map(|member| {
            if member.key.is_none() { Some(member.line) } else { map_as_key(&member.value) }
        }),
    }
}

fn not_rendered(line: u32, sign: &str) -> Mistake {
    Mistake { line, cause: format!("this is a template that was not rendered ({sign}); {RENDER_FIRST}") }
}
