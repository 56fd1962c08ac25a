//! Makes random values from a schema.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use fastrand::Rng;
use regex::Regex;
use serde_json::{Value, json};

use testbed::objects::text;

/// Text of the forms that these APIs ask for, and near misses.
const TEXTS: &[&str] = &[
    "a",
    "web",
    "ab-c",
    "web-1",
    "Web",
    "two words",
    "é",
    "",
    "1",
    "true",
    "50%",
    "10Gi",
    "-",
    "a/b",
    "a,b",
    "k8s.io/a",
    "example.com",
    "api.example.com",
    "*.example.com",
    "example.com/team",
    "example.com.",
    "team@example.com",
    "10.0.0.0/16",
    "10.1.0.0/24",
    "10.0.0.1/31",
    "010.0.0.0/8",
    "0.0.0.0/0",
    "10.0.0.0/33",
    "fd00::/64",
    "fd00::/126",
    "192.0.2.1",
    "192.0.2.256",
    "2001:db8::1",
    "00:00:5e:00:53:01",
    "https://example.com",
    "https://example.com/a?b=c",
    "https://example.com/#a",
    "https://a:b@example.com/",
    "http://example.com",
    "https://",
    "https://a b",
    "https://example.com/%zz",
    "s3://bucket/key",
    "/path",
    "1h30m",
    "30s",
    "600s",
    "3 days",
    "1x",
    "2030-01-31",
    "2030-01-31T12:00:00Z",
    "2030-02-30T12:00:00Z",
    "v1.33.1",
    "4.18.5",
    "1.33",
    "aGVsbG8=",
    "aGVsbG8",
    "123456789012",
    "123e4567-e89b-12d3-a456-426614174000",
    "arn:aws:iam::123456789012:role/a",
    "subnet-0a1b2c3d4e5f60718",
    "eipalloc-0a1b2c3d4e5f60718",
    "cr-0a1b2c3d4e5f60718",
    "h-0a1b2c3d4e5f60718",
    "30000-32767",
    "/subscriptions/123e4567-e89b-12d3-a456-426614174000/resourceGroups/a/providers/Microsoft.Network/virtualNetworks/ab/subnets/a",
];

/// A value that is likely to fit. CEL rules are not looked at.
pub fn fitting(schema: &Value, rng: &mut Rng) -> Value {
    if let Some(choice) = schema["enum"].as_array().and_then(|choices| rng.choice(choices)) {
        return choice.clone();
    }
    let bound = |keyword: &str| schema[keyword].as_i64();
    match text(&schema["type"]) {
        "object" => fitting_map(schema, rng),
        "array" => {
            (0..bound("minItems").unwrap_or(1).max(1)).map(|_| fitting(&schema["items"], rng)).collect()
        }
        "boolean" => rng.bool().into(),
        "string" => fitting_text(schema, rng).into(),
        "" if rng.bool() => fitting_text(schema, rng).into(),
        _ => (bound("minimum").unwrap_or(0) + rng.i64(0..4)).min(bound("maximum").unwrap_or(i64::MAX)).into(),
    }
}

fn fitting_map(schema: &Value, rng: &mut Rng) -> Value {
    let Some(properties) = schema["properties"].as_object() else {
        return json!({"some-key": fitting(&schema["additionalProperties"], rng)});
    };
    let mut keys: Vec<_> = schema["required"].as_array().into_iter().flatten().map(text).collect();
    if keys.is_empty() && schema.get("minProperties").is_some() || rng.u8(..4) == 0 {
        keys.extend(rng.choice(properties).map(|(key, _)| key.as_str()));
    }
    keys.into_iter().map(|key| (key, fitting(&schema["properties"][key], rng))).collect()
}

fn fitting_text(schema: &Value, rng: &mut Rng) -> &'static str {
    static PATTERNS: LazyLock<Mutex<HashMap<String, Option<Regex>>>> = LazyLock::new(Mutex::default);
    let mut patterns = PATTERNS.lock().expect("no holder panics");
    let source = text(&schema["pattern"]);
    let pattern = patterns.entry(source.to_owned()).or_insert_with(|| Regex::new(source).ok());
    let lengths =
        schema["minLength"].as_u64().unwrap_or(0)..=schema["maxLength"].as_u64().unwrap_or(u64::MAX);
    let fits = |text: &&str| {
        lengths.contains(&(text.len() as u64)) && pattern.as_ref().is_none_or(|it| it.is_match(text))
    };
    rng.choice(TEXTS.iter().copied().filter(fits).collect::<Vec<_>>()).unwrap_or("a")
}

/// A value at or past a bound, in another form, or of another type.
pub fn doubtful(schema: &Value, rng: &mut Rng) -> Value {
    let mut near = |keyword: &str| Some(schema[keyword].as_i64()?.saturating_add(rng.i64(-1..=1)));
    let mut choices: Vec<Value> =
        [near("minimum"), near("maximum")].into_iter().flatten().map(Value::from).collect();
    let lengths =
        [near("minLength"), near("maxLength")].into_iter().flatten().filter(|it| (0..5_000).contains(it));
    choices.extend(lengths.flat_map(|length| ["a", "é"].map(|it| it.repeat(length as usize).into())));
    for count in [near("minItems"), near("maxItems")].into_iter().flatten().filter(|count| *count < 40) {
        choices.push((0..count).map(|_| fitting(&schema["items"], rng)).collect());
    }
    if schema["type"] == "string" {
        choices.extend((0..4).map(|_| TEXTS[rng.usize(..TEXTS.len())].into()));
    }
    let others = [
        json!("3"),
        json!(3),
        json!(-1),
        json!(1.5),
        json!(1_u64 << 32),
        json!(true),
        json!([]),
        json!({}),
        json!(null),
    ];
    choices.extend((0..2).map(|_| others[rng.usize(..others.len())].clone()));
    choices.swap_remove(rng.usize(..choices.len()))
}
