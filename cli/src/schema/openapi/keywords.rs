//! The keywords of JSON Schema that bear on one value, such as its type and its bounds.

use boon::{Compiler, Draft, ErrorKind, SchemaIndex, Schemas, SchemeUrlLoader, Type, ValidationError};
use compact_str::CompactString;
use serde_json::{Map, Value, json};

use super::fault::{Fault, below, nearest, shown};
use super::{formats, pattern};
use crate::schema::fields::Fields;
use crate::yaml::Node;

const LOCATION: &str = "urn:schema";
const LONGEST_LIST_OF_CHOICES: usize = 12;

pub struct Keywords {
    /// None if the library does not take them for a schema.
    compiled: Option<(Schemas, SchemaIndex)>,
    /// It is kept from the library, which would compile it at once and read it as JavaScript does.
    pattern: Option<CompactString>,
}

impl Keywords {
    pub fn new(schema: &Node) -> Self {
        Self {
            compiled: compile(translated(schema, false)),
            pattern: schema.text_at("pattern").map(Into::into),
        }
    }

    pub fn faults(&self, value: &Value, path: &str) -> Vec<Fault> {
        let Some((schemas, index)) = &self.compiled else {
            return vec![Fault::unknown(path, "its schema is not valid")];
        };
        let mut faults = Vec::new();
        if let Err(error) = schemas.validate(value, *index) {
            describe(&error, value, path, &mut faults);
        }
        if let (Some(pattern), Some(text), true) = (&self.pattern, value.as_str(), faults.is_empty()) {
            faults.extend(match pattern::compiled(pattern, text) {
                Some(regex) => (!regex.is_match(text)).then(|| mismatch(value, path)),
                None => Some(Fault::unknown(path, "the checker cannot read its pattern")),
            });
        }
        faults
    }
}

fn compile(schema: Value) -> Option<(Schemas, SchemaIndex)> {
    let (mut compiler, mut schemas) = (Compiler::new(), Schemas::new());
    compiler.set_default_draft(Draft::V4);
    // A CRD may come from a pull request. No `$ref` is passed on, and this loader could not follow one.
    compiler.use_loader(Box::new(SchemeUrlLoader::new()));
    formats::ALL.into_iter().for_each(|(format, _)| compiler.register_format(format));
    compiler.add_resource(LOCATION, schema).ok()?;
    let index = compiler.compile(LOCATION, &mut schemas).ok()?;
    Some((schemas, index))
}

/// The plain JSON Schema for a value. The fields within it have their own, except inside a `oneOf` or the like.
fn translated(schema: &Node, is_nested: bool) -> Value {
    let nested = |schema| translated(schema, true);
    let mut plain = Map::new();
    for member in schema.members() {
        let node = &member.value;
        let value = match (member.key.as_str(), node.text()) {
            ("type", Some(name)) if !name.is_empty() => name.into(),
            ("minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "multipleOf", _)
            | ("minLength" | "maxLength" | "minItems" | "maxItems" | "uniqueItems", _)
            | ("minProperties" | "maxProperties", _) => node.to_json(),
            ("enum", _) => distinct(node.entries().iter()),
            // Null fields are not read from a manifest, so one that may be null may seem to be absent.
            ("required", _) => distinct(node.entries().iter().filter(|name| !may_be_null(schema, name))),
            ("format", Some(name)) if formats::example_of(name).is_some() => name.into(),
            ("allOf" | "anyOf" | "oneOf", _) => node.entries().iter().map(nested).collect(),
            ("not", _) => nested(node),
            ("items", _) if is_nested => nested(node),
            ("properties", _) if is_nested => {
                node.members().iter().map(|it| (it.key.to_string(), nested(&it.value))).collect()
            }
            ("pattern", Some(pattern)) if is_nested => pattern::translated(pattern, false).into(),
            _ => continue,
        };
        if !value.is_null() && value != json!([]) {
            plain.insert(member.key.to_string(), value);
        }
    }
    if schema.is_true("x-kubernetes-int-or-string") {
        plain.insert("type".into(), json!(["integer", "string"]));
    }
    plain.into()
}

fn may_be_null(schema: &Node, name: &Node) -> bool {
    let field = || schema.at("properties")?.member(name.text()?);
    field().is_some_and(|field| field.value.is_true("nullable"))
}

/// Kubernetes allows a repeat in these lists, and JSON Schema does not.
fn distinct<'n>(entries: impl Iterator<Item = &'n Node>) -> Value {
    let mut seen = std::collections::HashSet::new();
    entries.map(Node::to_json).filter(|entry| seen.insert(entry.clone())).collect()
}

fn describe(error: &ValidationError, value: &Value, path: &str, faults: &mut Vec<Fault>) {
    let it = shown(value);
    let fault = |problem: String, remedy: String| Fault::new(path, problem, remedy);
    let count = |got, noun| format!("it has {}", crate::console::counted(got, noun));
    faults.push(match &error.kind {
        ErrorKind::Schema { .. } | ErrorKind::Group | ErrorKind::AllOf => {
            return error.causes.iter().for_each(|cause| describe(cause, value, path, faults));
        }
        _ if !error.instance_location.tokens.is_empty() => {
            fault(format!("at {}, {}", error.instance_location, error.kind), "correct it".into())
        }
        ErrorKind::Required { want } => {
            let missing = |key: &&str| Fault::new(&below(path, key), "this field is required", "add it");
            return faults.extend(want.iter().map(missing).map(Fault::if_complete));
        }
        ErrorKind::Type { want, .. } => wrong_type(value, &want.iter().collect::<Vec<_>>(), path),
        ErrorKind::Enum { want } => fault(format!("{it} is not allowed here"), choices(value, want)),
        ErrorKind::Format { want, .. } => {
            let example = formats::example_of(want).unwrap_or_default();
            fault(format!("{it} does not have the format {want}"), format!("write it like {example}"))
        }
        ErrorKind::Pattern { .. } => mismatch(value, path),
        ErrorKind::Minimum { want, .. } => {
            fault(format!("{it} is too low"), format!("write at least {want}"))
        }
        ErrorKind::Maximum { want, .. } => {
            fault(format!("{it} is too high"), format!("write at most {want}"))
        }
        ErrorKind::MinLength { got: 0, .. } | ErrorKind::MinItems { got: 0, .. } => {
            fault("it may not be empty".into(), "fill it in, or leave it out".into())
        }
        ErrorKind::MinProperties { got: 0, .. } => {
            fault("it may not be empty".into(), "fill it in, or leave it out".into()).if_complete()
        }
        ErrorKind::MinLength { got, want } => {
            fault(count(*got, "character"), format!("write at least {want}"))
        }
        ErrorKind::MaxLength { got, want } => {
            fault(count(*got, "character"), format!("write at most {want}"))
        }
        ErrorKind::MinItems { got, want } => fault(count(*got, "item"), format!("write at least {want}")),
        ErrorKind::MaxItems { got, want } => fault(count(*got, "item"), format!("write at most {want}")),
        ErrorKind::MinProperties { got, want } => {
            fault(count(*got, "field"), format!("write at least {want}")).if_complete()
        }
        ErrorKind::MaxProperties { got, want } => {
            fault(count(*got, "field"), format!("write at most {want}"))
        }
        ErrorKind::AnyOf | ErrorKind::OneOf(None) => {
            let reasons: Vec<_> = error.causes.iter().map(|cause| cause.kind.to_string()).collect();
            let problem = format!("{it} fits none of the forms that are allowed ({})", reasons.join("; or "));
            fault(problem, "write one of them".into()).if_complete()
        }
        ErrorKind::OneOf(Some(_)) => {
            fault(format!("{it} fits several forms that exclude each other"), "keep one of them".into())
        }
        ErrorKind::Not => fault(format!("{it} has a form that the schema forbids"), "change it".into()),
        other => fault(other.to_string(), "correct it".into()),
    });
}

/// The pattern itself is not shown, since messages do not keep square brackets.
fn mismatch(value: &Value, path: &str) -> Fault {
    let problem = format!("{} does not match the field's pattern", shown(value));
    Fault::new(path, problem, "write it in the form that the schema asks for")
}

fn wrong_type(value: &Value, wanted: &[Type], path: &str) -> Fault {
    let name = |wanted: &Type| match wanted {
        Type::Null => "null",
        Type::Boolean => "true or false",
        Type::Number => "a number",
        Type::Integer => "a whole number",
        Type::String => "text",
        Type::Array => "a list",
        Type::Object => "a map",
    };
    let names = wanted.iter().map(name).collect::<Vec<_>>().join(" or ");
    let fits_unquoted = |text: &str| {
        wanted.iter().any(|wanted| match wanted {
            Type::Boolean => text.parse::<bool>().is_ok(),
            Type::Integer => text.parse::<i64>().is_ok(),
            Type::Number => text.parse::<serde_json::Number>().is_ok(),
            _ => false,
        })
    };
    let remedy = match value {
        Value::String(text) if fits_unquoted(text) => "remove the quotes".to_owned(),
        Value::Bool(_) | Value::Number(_) if wanted.contains(&Type::String) => "put it in quotes".to_owned(),
        _ => format!("write {names}"),
    };
    Fault::new(path, format!("{} is not {names}", shown(value)), remedy)
}

fn choices(value: &Value, allowed: &[Value]) -> String {
    let near = value.as_str().and_then(|text| nearest(text, allowed.iter().filter_map(Value::as_str)));
    near.map(|near| format!("write {}", json!(near))).unwrap_or_else(|| {
        let listed: Vec<_> = allowed.iter().take(LONGEST_LIST_OF_CHOICES).map(shown).collect();
        let rest = if listed.len() < allowed.len() { ", or another that the schema lists" } else { "" };
        format!("write one of {}{rest}", listed.join(", "))
    })
}
