//! Go templates, with the functions of Sprig and of Argo CD that work on text. Any other function is an error.
//!
//! A template is untrusted and runs in this process, so neither a loop nor a text may grow without a bound.

use std::fmt;
use std::sync::LazyLock;

use anyhow::Result;
use gotmpl::{MissingKey, Template, TemplateError, Value};
use regex::Regex;
use serde_json::Value as Json;

use crate::system::programs::complaint;

const MAX_BYTES: usize = 1 << 20;
const MAX_ITERATIONS: u64 = 10_000;

/// Those up to `urlquery` replace Go's own, which have no bound.
const FUNCTIONS: [&str; 35] = [
    "print",
    "printf",
    "println",
    "html",
    "js",
    "urlquery",
    "default",
    "empty",
    "coalesce",
    "ternary",
    "dig",
    "hasKey",
    "get",
    "lower",
    "upper",
    "trim",
    "trimPrefix",
    "trimSuffix",
    "replace",
    "contains",
    "hasPrefix",
    "hasSuffix",
    "trunc",
    "quote",
    "squote",
    "toString",
    "splitList",
    "join",
    "first",
    "last",
    "indent",
    "nindent",
    "normalize",
    "toJson",
    "toYaml",
];

pub fn compile(text: &str, fails_on_missing_keys: bool) -> Result<Template> {
    static CALLS_ITSELF: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\{\{-?\s*(define|block|template)\b").expect("a valid pattern"));
    if CALLS_ITSELF.is_match(text) {
        return Err(complaint("its template defines other templates, which are not evaluated"));
    }
    let missing_key = if fails_on_missing_keys { MissingKey::Error } else { MissingKey::Invalid };
    let template = Template::new("template").missing_key(missing_key).max_range_iters(MAX_ITERATIONS);
    let template = FUNCTIONS.into_iter().fold(template, |template, name| {
        template.func(name, move |arguments| {
            let result =
                call(name, arguments).filter(|it| it.as_str().is_none_or(|it| it.len() <= MAX_BYTES));
            result.ok_or_else(|| TemplateError::Exec(format!("{name} is not evaluated for these arguments")))
        })
    });
    template.parse(text).map_err(|error| complaint(format!("its template is not evaluated: {error}")))
}

pub fn execute(template: &Template, parameters: &Value) -> Result<String> {
    let mut output = Bounded(String::new());
    template
        .execute_fmt(&mut output, parameters)
        .map_err(|it| complaint(format!("its template fails: {it}")))?;
    Ok(output.0)
}

struct Bounded(String);

impl fmt::Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0 += text;
        if self.0.len() > MAX_BYTES { Err(fmt::Error) } else { Ok(()) }
    }
}

pub fn from_json(json: &Json) -> Value {
    match json {
        Json::Null => Value::Nil,
        Json::Bool(value) => Value::Bool(*value),
        Json::Number(it) => {
            it.as_i64().map_or_else(|| Value::Float(it.as_f64().unwrap_or_default()), Value::Int)
        }
        Json::String(text) => Value::String(text.as_str().into()),
        Json::Array(entries) => Value::List(entries.iter().map(from_json).collect()),
        Json::Object(members) => Value::Map(std::sync::Arc::new(
            members.iter().map(|(key, it)| (key.as_str().into(), from_json(it))).collect(),
        )),
    }
}

fn to_json(value: &Value) -> Json {
    match value {
        Value::Bool(value) => (*value).into(),
        Value::Int(number) => (*number).into(),
        Value::Float(number) => (*number).into(),
        Value::String(text) => (**text).into(),
        Value::List(entries) => entries.iter().map(to_json).collect(),
        Value::Map(members) => members.iter().map(|(key, it)| (&**key, to_json(it))).collect(),
        _ => Json::Null,
    }
}

/// A name that is fit for a Kubernetes object.
pub fn normalize(name: &str) -> String {
    let name = name.to_lowercase().replace(|it: char| !it.is_ascii_alphanumeric() && it != '.', "-");
    name[..name.len().min(253)].trim_matches(['-', '.']).to_owned()
}

fn call(name: &str, arguments: &[Value]) -> Option<Value> {
    Some(match (name, arguments) {
        ("default", [_, given]) if given.is_truthy() => given.clone(),
        ("default", [fallback, ..]) => fallback.clone(),
        ("empty", [value]) => Value::Bool(!value.is_truthy()),
        ("coalesce", all) => all.iter().find(|it| it.is_truthy()).cloned().unwrap_or(Value::Nil),
        ("ternary", [yes, no, Value::Bool(condition)]) => if *condition { yes } else { no }.clone(),
        ("dig", [keys @ .., fallback, map]) => {
            keys.iter().try_fold(map, |map, key| member(map, key)).unwrap_or(fallback).clone()
        }
        ("hasKey", [map, key]) => Value::Bool(member(map, key).is_some()),
        ("get", [map, key]) => member(map, key).cloned().unwrap_or(Value::String("".into())),
        ("first", [Value::List(entries)]) => entries.first()?.clone(),
        ("last", [Value::List(entries)]) => entries.last()?.clone(),
        ("contains", [part, text]) => Value::Bool(text.as_str()?.contains(part.as_str()?)),
        ("hasPrefix", [part, text]) => Value::Bool(text.as_str()?.starts_with(part.as_str()?)),
        ("hasSuffix", [part, text]) => Value::Bool(text.as_str()?.ends_with(part.as_str()?)),
        ("splitList", [separator, text]) => Value::List(
            text.as_str()?.split(separator.as_str()?).map(|it| Value::String(it.into())).collect(),
        ),
        _ => Value::String(call_for_text(name, arguments)?.into()),
    })
}

fn member<'v>(map: &'v Value, key: &Value) -> Option<&'v Value> {
    if let Value::Map(members) = map { members.get(key.as_str()?) } else { None }
}

fn call_for_text(name: &str, arguments: &[Value]) -> Option<String> {
    let texts: Option<Vec<_>> = arguments.iter().map(Value::as_str).collect();
    let fits = |count: usize, each: usize| count.saturating_mul(each) <= MAX_BYTES;
    if !fits(arguments.len(), arguments.iter().filter_map(Value::len).max().unwrap_or(0)) {
        return None;
    }
    Some(match (name, arguments, texts.as_deref().unwrap_or_default()) {
        ("print", _, all @ [_, ..]) => all.concat(),
        ("print" | "toString", [value], _) => value.to_string(),
        ("printf", [format, values @ ..], _) => printf(format.as_str()?, values)?,
        ("lower", _, [text]) => text.to_lowercase(),
        ("upper", _, [text]) => text.to_uppercase(),
        ("trim", _, [text]) => text.trim().to_owned(),
        ("trimPrefix", _, [prefix, text]) => text.strip_prefix(prefix).unwrap_or(text).to_owned(),
        ("trimSuffix", _, [suffix, text]) => text.strip_suffix(suffix).unwrap_or(text).to_owned(),
        ("replace", _, [old, new, text]) if fits(text.matches(old).count(), new.len()) => {
            text.replace(old, new)
        }
        ("normalize", _, [text]) => normalize(text),
        ("quote" | "squote", [Value::Nil], _) => String::new(),
        ("quote", [value], _) => Json::from(value.to_string()).to_string(),
        ("squote", [value], _) => format!("'{value}'"),
        ("trunc", [Value::Int(length), text], _) => {
            let (text, cut) = (text.as_str()?, usize::try_from(length.unsigned_abs()).ok()?);
            if *length < 0 {
                text.get(text.len().saturating_sub(cut)..)
            } else {
                text.get(..cut.min(text.len()))
            }?
            .to_owned()
        }
        ("join", [separator, Value::List(entries)], _) if fits(entries.len(), separator.len()?) => {
            Vec::from_iter(entries.iter().map(Value::to_string)).join(separator.as_str()?)
        }
        ("indent" | "nindent", [Value::Int(width @ 0..100), text], _) => {
            let line_start = format!("\n{}", " ".repeat(*width as usize));
            let indented = format!("\n{}", text.as_str()?).replace('\n', &line_start);
            indented[usize::from(name == "indent")..].to_owned()
        }
        ("toJson", [value], _) => to_json(value).to_string(),
        ("toYaml", [value], _) => to_yaml(&to_json(value)),
        _ => return None,
    })
}

/// The top is a block, so that other keys may stand beside its own. Each value within is JSON, which is YAML too.
fn to_yaml(value: &Json) -> String {
    let lines: Vec<_> = match value {
        Json::Object(members) => {
            members.iter().map(|(key, it)| format!("{}: {it}", Json::from(&**key))).collect()
        }
        Json::Array(entries) => entries.iter().map(|entry| format!("- {entry}")).collect(),
        _ => Vec::new(),
    };
    if lines.is_empty() { value.to_string() } else { lines.join("\n") }
}

/// It knows the verbs that need no width.
fn printf(format: &str, values: &[Value]) -> Option<String> {
    let (mut text, mut values, mut characters) = (String::new(), values.iter(), format.chars());
    while let Some(character) = characters.next() {
        match (character == '%').then(|| characters.next()) {
            None | Some(Some('%')) => text.push(character),
            Some(verb) => match (verb?, values.next()?) {
                ('v', value) | ('s', value @ Value::String(_)) | ('d', value @ Value::Int(_)) => {
                    text += &value.to_string()
                }
                ('q', Value::String(value)) => text += &Json::from(&**value).to_string(),
                _ => return None,
            },
        }
    }
    values.next().is_none().then_some(text)
}

#[cfg(test)]
mod tests {
    use super::{compile, execute, from_json};

    fn filled(text: &str) -> Option<String> {
        let parameters =
            from_json(&serde_json::json!({"name": "East_1", "pools": ["a", "b"], "n": {"m": 3}}));
        execute(&compile(text, false).ok()?, &parameters).ok()
    }

    #[test]
    fn the_common_functions_work() {
        for (text, expected) in [
            ("{{ .name | normalize }} {{ .none }} {{ .none | default 2 }}", "east-1 <no value> 2"),
            (r#"{{ printf "%s-%d" (index .pools 1) .n.m | upper }} {{ dig "n" "x" "no" . }}"#, "B-3 no"),
            (
                r#"{{ range .pools }}{{ . | quote }}{{ end }} {{ .name | replace "_" "." | trunc 5 }}"#,
                r#""a""b" East."#,
            ),
        ] {
            assert_eq!(filled(text).as_deref(), Some(expected), "{text}");
        }
    }

    #[test]
    fn nothing_grows_without_a_bound() {
        for text in [
            "{{ range 100000 }}{{ range 100000 }}{{ end }}{{ end }}",
            r#"{{ $a := "a" }}{{ range 100 }}{{ $a = print $a $a }}{{ end }}"#,
            r#"{{ printf "%999999999d" 1 }}"#,
            r#"{{ define "a" }}{{ template "a" }}{{ template "a" }}{{ end }}{{ template "a" }}"#,
            r#"{{ env "HOME" }}"#,
        ] {
            assert_eq!(filled(text), None, "{text}");
        }
    }
}
