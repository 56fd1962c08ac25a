//! What a platform has to say of a cluster besides its steps, and the conditions that often tell it.

use serde_json::Value;

use crate::read::{LongList, Text, View, read_parsed, view};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Severity {
    Blocker,
    Warning,
    Unverified,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Remark {
    pub severity: Severity,
    /// The rule that the remark belongs to. It is left out where that rule is ignored or waived.
    pub rule: Option<&'static str>,
    pub text: String,
}

impl Remark {
    pub fn new(severity: Severity, text: impl Into<String>) -> Self {
        Self { severity, rule: None, text: text.into() }
    }

    pub fn of_rule(self, rule: &'static str) -> Self {
        Self { rule: Some(rule), ..self }
    }
}

/// Reads a view that only the planner needs, so that the module's own views can do without its fields.
pub fn view_of<V: View + Default>(object: &Value) -> V {
    let mut view = V::default();
    read_parsed(&mut view, object);
    view
}

view! {
    /// The `status.conditions` of an object of any kind.
    pub struct Conditions { "status" => status: ConditionList }

    pub struct ConditionList { "conditions" => conditions: LongList<Condition> }

    pub struct Condition { "type" => kind: Text, "status" => status: Text, "message" => message: Text }
}

impl Conditions {
    pub fn of(object: &Value) -> Self {
        view_of(object)
    }

    pub fn get(&self, kind: &str) -> Option<&Condition> {
        self.status.conditions.readable().iter().find(|condition| condition.kind.is(kind) == Ok(true))
    }

    /// The condition of this type, if it has this status.
    pub fn with_status(&self, kind: &str, status: &str) -> Option<&Condition> {
        self.get(kind).filter(|condition| condition.status.is(status) == Ok(true))
    }

    /// The condition of this type, if it is there with any status but `True`.
    pub fn unmet(&self, kind: &str) -> Option<&Condition> {
        self.get(kind).filter(|condition| condition.status.is("True") != Ok(true))
    }

    pub fn remove(object: &mut Value, kind: &str) {
        if let Some(Value::Array(conditions)) = object.pointer_mut("/status/conditions") {
            conditions.retain(|condition| condition.get("type").is_none_or(|named| named != kind));
        }
    }
}

impl Condition {
    /// Such as `Available is False: "etcd has no quorum"`.
    pub fn described(&self) -> String {
        let (kind, status) = (self.kind.present().map_or("", |it| it), self.status.present());
        let message = self.message.present().filter(|message| !message.is_empty());
        let message = message.map(|message| format!(": \"{message}\"")).unwrap_or_default();
        format!("{kind} is {}{message}", status.map_or("not set", |it| it))
    }
}
