//! What a schema has against a value.

use serde_json::Value;

#[derive(Clone, PartialEq)]
pub struct Fault {
    pub path: String,
    pub problem: String,
    pub remedy: String,
    pub certainty: Certainty,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Certainty {
    /// A value is wrong as it is written.
    Certain,
    /// The cause may be a field that is absent, which is no fault in a part of an object, such as a patch.
    IfComplete,
    /// The check could not be made. The problem says why, and there is no remedy.
    Unknown,
}

impl Fault {
    pub fn new(path: &str, problem: impl Into<String>, remedy: impl Into<String>) -> Self {
        let (problem, remedy) = (problem.into(), remedy.into());
        Self { path: path.to_owned(), problem, remedy, certainty: Certainty::Certain }
    }

    pub fn if_complete(self) -> Self {
        Self { certainty: Certainty::IfComplete, ..self }
    }

    pub fn unknown(path: &str, why: impl Into<String>) -> Self {
        Self { certainty: Certainty::Unknown, ..Self::new(path, why, "") }
    }
}

/// The path of a field within the one at `path`, which is empty at the top.
pub fn below(path: &str, key: &str) -> String {
    if path.is_empty() { key.to_owned() } else { [path, ".", key].concat() }
}

/// A value as a message shows it.
pub fn shown(value: &Value) -> String {
    match value {
        Value::Array(_) => "the list".into(),
        Value::Object(_) => "the map".into(),
        scalar => scalar.to_string(),
    }
}

/// The name that a misspelt one is nearest to, if any is near.
pub fn nearest<'n>(written: &str, names: impl Iterator<Item = &'n str>) -> Option<&'n str> {
    let written = written[..written.floor_char_boundary(100)].to_lowercase();
    let distances = names.map(|name| (strsim::osa_distance(&written, &name.to_lowercase()), name));
    distances.min().filter(|(distance, _)| *distance <= written.len().div_ceil(3)).map(|(_, name)| name)
}
