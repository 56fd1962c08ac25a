//! What a scalar means to kubectl, whose parser follows YAML 1.1: `no` is false, and `037` is 31.

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

use super::node::Value;

/// The value of a scalar with this tag. The error says why kubectl refuses it.
pub fn resolve(text: &str, tag: Option<&str>, is_plain: bool) -> Result<Value, String> {
    let Some(tag) = tag else { return Ok(if is_plain { plain(text) } else { Value::Text(text.into()) }) };
    match (tag.strip_prefix("tag:yaml.org,2002:"), plain(text)) {
        (Some("binary"), _) => binary(text).ok_or_else(|| "this !!binary value is not base64".into()),
        (Some("bool"), value @ Value::Bool(_))
        | (Some("int" | "float"), value @ Value::Number(_))
        | (Some("null"), value @ Value::Null) => Ok(value),
        (Some(name @ ("bool" | "int" | "float" | "null")), _) => Err(format!("this value is no !!{name}")),
        // kubectl passes over a tag that it does not know, such as `!Ref`, and keeps the text.
        _ => Ok(Value::Text(text.into())),
    }
}

/// kubectl sends `3.0` to the API server as `3`.
pub fn float(number: f64) -> Option<Value> {
    let is_whole = number.fract() == 0.0 && number.abs() < i64::MAX as f64;
    let number = if is_whole { Some((number as i64).into()) } else { serde_json::Number::from_f64(number) };
    number.map(Value::Number)
}

fn plain(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "y" | "Y" | "yes" | "Yes" | "YES" | "true" | "True" | "TRUE" | "on" | "On" | "ON" => {
            Value::Bool(true)
        }
        "n" | "N" | "no" | "No" | "NO" | "false" | "False" | "FALSE" | "off" | "Off" | "OFF" => {
            Value::Bool(false)
        }
        _ => number(text).unwrap_or_else(|| Value::Text(text.into())),
    }
}

fn number(text: &str) -> Option<Value> {
    if !text.starts_with(|first: char| first.is_ascii_digit() || "+-.".contains(first)) {
        return None;
    }
    // After a leading dot, an underscore may only stand between two digits.
    let is_between_digits = |(at, _): (usize, &str)| {
        [at - 1, at + 1].iter().all(|beside| text.as_bytes().get(*beside).is_some_and(u8::is_ascii_digit))
    };
    if text.starts_with('.') && !text.match_indices('_').all(is_between_digits) {
        return None;
    }
    let text = text.replace('_', "");
    // Rust would also take words such as `+inf`, which `float` then drops.
    integer(&text).map(Value::Number).or_else(|| float(text.parse().ok()?))
}

fn integer(text: &str) -> Option<serde_json::Number> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (digits, radix) = match unsigned.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (digits, 16),
        Some(("0o" | "0O", digits)) => (digits, 8),
        Some(("0b" | "0B", digits)) => (digits, 2),
        _ if unsigned.starts_with('0') => (unsigned, 8),
        _ => (unsigned, 10),
    };
    // Only `0b` may have its sign after the prefix.
    if digits.starts_with(['+', '-']) && !text.starts_with("0b") {
        return None;
    }
    let magnitude = i128::from_str_radix(digits, radix).ok()?;
    let value = if text.starts_with('-') { -magnitude } else { magnitude };
    let large = || u64::try_from(value).ok().filter(|_| !text.starts_with('+')).map(Into::into);
    i64::try_from(value).ok().map(Into::into).or_else(large)
}

fn binary(text: &str) -> Option<Value> {
    const LENIENT: GeneralPurposeConfig = GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);
    let bytes =
        GeneralPurpose::new(&base64::alphabet::STANDARD, LENIENT).decode(text.replace(['\r', '\n'], ""));
    Some(Value::Text(String::from_utf8_lossy(&bytes.ok()?).into()))
}
