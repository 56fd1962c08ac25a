//! The functions and values that rules see. They are the library's, but for a few that differ from the API server's.

use std::cell::Cell;
use std::sync::Arc;

use base64::Engine;
use kube_cel::KubeCelExt;
use kube_cel::cel::extractors::This;
use kube_cel::cel::{Context, ExecutionError, FunctionContext, ResolveResult, Value, functions};
use regex::Regex;

use crate::schema::openapi::formats::is_request_uri;
use crate::schema::openapi::pattern;

/// The function that each turn of a loop calls. No rule can spell its name.
pub const TAKE_STEP: &str = "@take_step";
/// The API server's budget for one rule has room for fewer turns than this.
const STEPS_FOR_A_RULE: u32 = 1_000_000;

thread_local! {
    pub static FUNCTIONS: Context<'static> = all();
    static STEPS_LEFT: Cell<u32> = const { Cell::new(0) };
}

pub fn renew_steps() {
    STEPS_LEFT.set(STEPS_FOR_A_RULE);
}

fn all() -> Context<'static> {
    let mut context = Context::default().with_all();
    context.add_function(TAKE_STEP, take_step);
    context.add_function("size", size);
    context.add_function("matches", matches);
    context.add_function("find", find);
    context.add_function("isURL", |text: Arc<String>| is_request_uri(&text));
    // Rules use `type` to tell the two forms of an int-or-string apart.
    context.add_function("type", |value: Value| value.type_of().to_string());
    for name in ["bool", "int", "list", "map", "string"] {
        context.add_variable_from_value(name, name);
    }
    context
}

fn take_step(goes_on: bool) -> Result<bool, ExecutionError> {
    let left = STEPS_LEFT.get().checked_sub(1);
    STEPS_LEFT.set(left.ok_or_else(|| ExecutionError::function_error("a loop", "it takes too many steps"))?);
    Ok(goes_on)
}

/// The library counts bytes, and CEL counts characters.
fn size(context: &FunctionContext, This(value): This<Value>) -> Result<i64, ExecutionError> {
    match value {
        Value::String(text) => Ok(text.chars().count() as i64),
        other => functions::size(context, This(other)),
    }
}

fn matches(This(text): This<Arc<String>>, pattern: Arc<String>) -> Result<bool, ExecutionError> {
    Ok(regex(&pattern, &text)?.is_match(&text))
}

fn find(This(text): This<Arc<String>>, pattern: Arc<String>) -> ResolveResult {
    Ok(regex(&pattern, &text)?.find(&text).map_or("", |found| found.as_str()).into())
}

fn regex(pattern: &str, text: &str) -> Result<Arc<Regex>, ExecutionError> {
    pattern::compiled(pattern, text)
        .ok_or_else(|| ExecutionError::function_error("matches", "unknown syntax"))
}

/// A value that is no list or map, as the type and the format in its schema make it.
pub fn to_cel(scalar: &serde_json::Value, type_name: Option<&str>, format: Option<&str>) -> Value {
    use serde_json::Value as Json;
    match scalar {
        Json::Bool(value) => Value::Bool(*value),
        Json::Number(number) => match (number.as_i64(), number.as_f64().unwrap_or(f64::NAN), type_name) {
            (_, float, Some("number")) => Value::Float(float),
            (Some(integer), ..) => Value::Int(integer),
            (None, float, Some("integer")) => Value::Int(float as i64),
            (None, float, _) => Value::Float(float),
        },
        Json::String(text) => formatted(text, format).unwrap_or_else(|| text.as_str().into()),
        _ => Value::Null,
    }
}

fn formatted(text: &str, format: Option<&str>) -> Option<Value> {
    match format? {
        "date-time" => functions::time::timestamp(text.to_owned().into()).ok(),
        "date" => functions::time::timestamp(format!("{text}T00:00:00Z").into()).ok(),
        "duration" => functions::time::duration(text.to_owned().into()).ok(),
        "byte" => Some(Value::Bytes(base64::prelude::BASE64_STANDARD.decode(text).ok()?.into())),
        _ => None,
    }
}
