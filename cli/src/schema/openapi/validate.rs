//! Walks a value beside its schema and its earlier version.

use std::collections::{HashMap, HashSet};

use kube_cel::cel;
use serde_json::Value;

use super::cel::{Scope, to_cel};
use super::fault::{Certainty, Fault, below};
use super::prepare::{align, prepare};
use super::tree::Schema;
use crate::schema::fields::is_placeholder;

/// All that the API server would say against the value at `path`, on a create or on an update from `earlier`.
pub fn faults(schema: &Schema, path: &str, mut now: Value, mut earlier: Option<Value>) -> Vec<Fault> {
    let (mut unknown, mut unknown_before) = (Vec::new(), Vec::new());
    prepare(schema, &mut now, path, &mut unknown);
    if let Some(earlier) = &mut earlier {
        prepare(schema, earlier, path, &mut unknown_before);
        align(schema, &now, earlier);
    }
    let unknown_before: HashSet<_> = unknown_before.into_iter().map(|field| field.identity).collect();
    let newly_unknown = unknown.into_iter().filter(|field| !unknown_before.contains(&field.identity));
    let mut faults: Vec<_> = newly_unknown.map(|field| field.fault).collect();

    let top = Field::top(schema, path, &now, earlier.as_ref());
    top.visit(&mut |field| faults.extend(field.keyword_faults()));
    // Rules take it for granted that types fit and required fields are there.
    let has_its_shape = faults.iter().all(|fault| fault.certainty == Certainty::Unknown);
    let repeats = top.repeats();
    // The API server lets an object that already has a repeated entry keep any.
    let had_repeats = |earlier| !Field::top(schema, path, earlier, None).repeats().is_empty();
    if !repeats.is_empty() && !earlier.as_ref().is_some_and(had_repeats) {
        faults.extend(repeats);
    }
    if has_its_shape {
        top.visit(&mut |field| faults.extend(field.rule_faults()));
    }
    faults
}

struct Field<'a> {
    schema: &'a Schema,
    path: String,
    now: &'a Value,
    earlier: Option<&'a Value>,
    /// An update is not blamed for a value that it leaves alone, which Kubernetes calls ratcheting.
    is_unchanged: bool,
}

impl<'a> Field<'a> {
    fn top(schema: &'a Schema, path: &str, now: &'a Value, earlier: Option<&'a Value>) -> Self {
        Self { schema, path: path.to_owned(), now, earlier, is_unchanged: earlier == Some(now) }
    }

    /// Calls `visitor` for this field and each one below it that has a schema.
    fn visit(&self, visitor: &mut dyn FnMut(&Field)) {
        if self.now.is_null() && self.schema.is_nullable() {
            return;
        }
        visitor(self);
        let child = |schema, path, now, earlier: Option<&'a Value>| Self {
            schema,
            path,
            now,
            earlier,
            is_unchanged: self.is_unchanged || earlier == Some(now),
        };
        match (self.now, self.schema.items()) {
            (Value::Object(members), _) => {
                for (key, now) in members {
                    if let Some(schema) = self.schema.field(key) {
                        let earlier = self.earlier.and_then(|earlier| earlier.get(key));
                        child(schema, below(&self.path, key), now, earlier).visit(visitor);
                    }
                }
            }
            (Value::Array(entries), Some(items)) => {
                // Only the entries of a map list have earlier versions.
                let paired = self.earlier.and_then(Value::as_array).filter(|_| self.schema.is_map_list());
                let earlier: HashMap<_, _> =
                    paired.into_iter().flatten().map(|entry| (self.schema.identity(entry), entry)).collect();
                for (index, now) in entries.iter().enumerate() {
                    let earlier = paired.and_then(|_| earlier.get(&self.schema.identity(now)).copied());
                    child(items, format!("{}[{index}]", self.path), now, earlier).visit(visitor);
                }
            }
            _ => {}
        }
    }

    fn keyword_faults(&self) -> Vec<Fault> {
        if self.is_unchanged {
            return Vec::new();
        }
        if self.now.is_array()
            && self.schema.text("type") == Some("string")
            && self.schema.text("format").is_some()
        {
            let why = "it should be text, but the API server may let a list pass where text has a format";
            return vec![Fault::unknown(&self.path, why)];
        }
        let faults = self.schema.keywords().faults(self.now, &self.path);
        if !faults.is_empty() && self.now.as_str().is_some_and(is_placeholder) {
            return vec![self.not_final()];
        }
        faults
    }

    fn repeats(&self) -> Vec<Fault> {
        let mut faults = Vec::new();
        self.visit(&mut |Field { schema, path, now, .. }| {
            let mut seen = HashSet::new();
            for (index, entry) in now.as_array().into_iter().flatten().enumerate() {
                if let Some(repeated) = schema.identity(entry).and_then(|identity| seen.replace(identity)) {
                    let problem = format!("an earlier entry of this list has {repeated} too");
                    faults.push(Fault::new(&format!("{path}[{index}]"), problem, "keep one of them"));
                }
            }
        });
        faults
    }

    fn rule_faults(&self) -> Vec<Fault> {
        let all = self.schema.rules().iter();
        let mut due = all.filter(|rule| rule.is_due(self.earlier.is_some())).peekable();
        if due.peek().is_none() {
            return Vec::new();
        }
        let earlier = || self.earlier.map(|earlier| self.converted(earlier));
        let mut faults = Scope::with(self.converted(self.now), &earlier, |scope| {
            due.filter_map(|rule| rule.fault(scope, &self.path, self.is_unchanged)).collect::<Vec<_>>()
        });
        if !faults.is_empty() && holds_placeholder(self.now) {
            faults = vec![self.not_final()];
        }
        faults
    }

    fn converted(&self, value: &Value) -> cel::Value {
        convert(Some(self.schema), value)
    }

    fn not_final(&self) -> Fault {
        Fault::unknown(&self.path, "it does not fit the schema as it stands, but has a placeholder in it")
    }
}

fn convert(schema: Option<&Schema>, value: &Value) -> cel::Value {
    match value {
        Value::Object(members) => {
            let member = |(key, value): (&String, _)| {
                (key.clone(), convert(schema.and_then(|it| it.field(key)), value))
            };
            members.iter().map(member).collect::<HashMap<_, _>>().into()
        }
        Value::Array(entries) => entries
            .iter()
            .map(|entry| convert(schema.and_then(Schema::items), entry))
            .collect::<Vec<_>>()
            .into(),
        scalar => {
            to_cel(scalar, schema.and_then(|it| it.text("type")), schema.and_then(|it| it.text("format")))
        }
    }
}

fn holds_placeholder(value: &Value) -> bool {
    match value {
        Value::String(text) => is_placeholder(text),
        Value::Array(entries) => entries.iter().any(holds_placeholder),
        Value::Object(members) => members.values().any(holds_placeholder),
        _ => false,
    }
}
