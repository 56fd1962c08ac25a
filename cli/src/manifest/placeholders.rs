//! Finds the `{{ … }}` and `${…}` that show a text to be a template which was not rendered.

use std::any::TypeId;
use std::sync::LazyLock;

use cluster_lifecycle_engine::model::Kind;
use cluster_lifecycle_engine::platforms::KINDS;
use foldhash::HashMap;

use crate::yaml::{Node, Value};

/// Of all annotations only ours count, since other tools keep templates of their own in theirs.
const OWN_ANNOTATIONS: &str = "cluster-lifecycle-policy/";
/// A topology's variable may hold any text. Rules read only some keys inside it.
const VARIABLE: &str = "value";
/// cloud-init fills these in on the machine, so they are meant to reach the cluster.
const CLOUD_INIT: [&str; 4] = ["ds.", "v1.", "local_hostname", "instance_id"];

/// These hold text for a machine's shell, for cloud-init or for a provider to fill in, in any syntax.
const FILLED_IN_LATER: [&str; 9] = [
    "extraArgs",
    "kubeletExtraArgs",
    "preKubeadmCommands",
    "ignition",
    "boostrapCommandOverride",
    "downloadURL",
    "imageLookupFormat",
    "imageLookup",
    "overrides",
];

/// A placeholder in a field that a rule reads, where it would pass for a host name or an unknown image.
pub struct Placeholder {
    pub sign: &'static str,
    pub path: String,
}

pub fn in_object(kind: &'static Kind, object: &Node) -> Option<Placeholder> {
    static READ: LazyLock<HashMap<TypeId, FieldsRead>> =
        LazyLock::new(|| KINDS.iter().map(|&kind| (kind.view, FieldsRead::in_kind(kind))).collect());
    let found = READ.get(&kind.view)?.find_in(object, "")?;
    Some(Placeholder { path: found.path.trim_start_matches('.').to_owned(), ..found })
}

/// The placeholder that keeps a text from parsing at this offset. A manifest may also hold some in quotes,
/// for a later tool.
pub fn that_breaks(text: &str, offset: usize) -> Option<&'static str> {
    let line_start =
        memchr::memrchr(b'\n', &text.as_bytes()[..offset.min(text.len())]).map_or(0, |end| end + 1);
    let unquoted = |line: &str| {
        let sign = sign_in(line)?;
        let before = line.split(sign).next()?;
        (before.trim().is_empty() || sign != "${" && !before.contains(['"', '\'', '#'])).then_some(sign)
    };
    text[line_start..].lines().next().and_then(sign_in).or_else(|| text.lines().find_map(unquoted))
}

fn sign_in(text: &str) -> Option<&'static str> {
    text.contains('{').then(|| ["{{", "${", "{%"].into_iter().find(|sign| text.contains(sign))).flatten()
}

fn is_for_cloud_init(text: &str) -> bool {
    let mut actions = text.split("{{").skip(1);
    !text.contains("${")
        && actions.all(|action| CLOUD_INIT.iter().any(|it| action.trim_start().starts_with(it)))
}

/// The keys that rules read within a field. With none, they read the field itself.
#[derive(Default)]
struct FieldsRead(Vec<(String, FieldsRead)>);

impl FieldsRead {
    fn in_kind(kind: &Kind) -> Self {
        let mut root = Self::default();
        for path in kind.paths().iter().filter(|path| !path.starts_with("status")) {
            // Labels have dots in their keys.
            let parts = if path.starts_with("metadata.") { 3 } else { usize::MAX };
            path.splitn(parts, '.').fold(&mut root, |fields, key| {
                let position = fields.0.iter().position(|(known, _)| known == key).unwrap_or_else(|| {
                    fields.0.push((key.to_owned(), Self::default()));
                    fields.0.len() - 1
                });
                &mut fields.0[position].1
            });
        }
        root
    }

    /// Searches the value of `key`. The path of the result starts at that value.
    fn find_in(&self, node: &Node, key: &str) -> Option<Placeholder> {
        let below = |step: String, found: Placeholder| Placeholder { path: step + &found.path, ..found };
        match &node.value {
            _ if FILLED_IN_LATER.contains(&key) => None,
            Value::Text(_) if key == VARIABLE && !self.0.is_empty() => None,
            Value::Text(text) => {
                let sign = sign_in(text).filter(|sign| *sign != "{{" || !is_for_cloud_init(text))?;
                Some(Placeholder { sign, path: String::new() })
            }
            Value::List(entries) => entries.iter().enumerate().find_map(|(index, entry)| {
                self.find_in(entry, key).map(|found| below(format!("[{index}]"), found))
            }),
            Value::Map(members) => members.iter().find_map(|member| {
                let is_ours = key == "annotations" && member.key.starts_with(OWN_ANNOTATIONS);
                let known = self.0.iter().find(|(known, _)| *known == member.key).map(|(_, fields)| fields);
                let found = known.or(is_ours.then_some(self))?.find_in(&member.value, &member.key)?;
                Some(below(format!(".{}", member.key), found))
            }),
            _ => None,
        }
    }
}
