//! The formats of text. Kubernetes gives JSON Schema's names meanings of its own, most of them wider.

use std::error::Error;
use std::net::Ipv6Addr;

use boon::Format;
use chrono::NaiveDate;
use ipnet::{IpNet, Ipv4Net};
use serde_json::Value;

use super::pattern;

/// Each format that is checked, with an example.
pub const ALL: [(Format, &str); 12] = [
    (Format { name: "byte", func: |value| holds(value, is_base64) }, "aGVsbG8="),
    (Format { name: "cidr", func: |value| holds(value, is_cidr) }, "10.0.0.0/16"),
    (Format { name: "date", func: |value| holds(value, is_date) }, "2030-01-31"),
    (Format { name: "date-time", func: |value| holds(value, is_date_time) }, "2030-01-31T12:00:00Z"),
    (Format { name: "duration", func: |value| holds(value, is_duration) }, "1h30m"),
    (Format { name: "email", func: |value| holds(value, |text| text.contains('@')) }, "team@example.com"),
    (Format { name: "hostname", func: |value| holds(value, is_host_name) }, "api.example.com"),
    (Format { name: "ipv4", func: |value| holds(value, is_ipv4) }, "192.0.2.1"),
    (
        Format { name: "ipv6", func: |value| holds(value, |text| text.parse::<Ipv6Addr>().is_ok()) },
        "2001:db8::1",
    ),
    (Format { name: "mac", func: |value| holds(value, is_mac) }, "00:00:5e:00:53:01"),
    (Format { name: "uri", func: |value| holds(value, is_request_uri) }, "https://example.com/path"),
    (Format { name: "uuid", func: |value| holds(value, is_uuid) }, "123e4567-e89b-12d3-a456-426614174000"),
];

/// None for a format that is not checked.
pub fn example_of(name: &str) -> Option<&'static str> {
    ALL.iter().find(|(format, _)| format.name == name).map(|(_, example)| *example)
}

fn holds(value: &Value, test: fn(&str) -> bool) -> Result<(), Box<dyn Error>> {
    if value.as_str().is_none_or(test) { Ok(()) } else { Err("it has another form".into()) }
}

fn matches(text: &str, pattern: &str) -> bool {
    pattern::compiled(pattern, text).is_some_and(|regex| regex.is_match(text))
}

fn is_base64(text: &str) -> bool {
    text.len().is_multiple_of(4) && matches(text, "^[A-Za-z0-9+/]+={0,2}$")
}

pub fn is_cidr(text: &str) -> bool {
    text.parse::<IpNet>().is_ok()
}

/// The parser of networks takes leading zeros, as Kubernetes does here.
fn is_ipv4(text: &str) -> bool {
    format!("{text}/32").parse::<Ipv4Net>().is_ok() || text.contains('.') && text.parse::<Ipv6Addr>().is_ok()
}

fn is_date(text: &str) -> bool {
    text.len() == "2030-01-31".len() && text.parse::<NaiveDate>().is_ok()
}

fn is_date_time(text: &str) -> bool {
    const TIME: &str = r"^([01]\d|2[0-3])(:[0-5]\d){2}(.\d+)?([zZ]|[+-]\d\d:\d\d)$";
    text.split_once(['t', 'T']).is_some_and(|(date, time)| is_date(date) && matches(time, TIME))
}

/// It is enough that a number with a unit is somewhere in it.
fn is_duration(text: &str) -> bool {
    const AMOUNT: &str =
        r"\d\.?\s*((ns|us|µs|μs|ms|s|m|h|hr|d|w|wk)([^a-z]|$)|nano|micro|milli|sec|min|hour|day|week)";
    matches(&text.to_lowercase(), AMOUNT) || ["0", "+0", "-0"].contains(&text)
}

/// A name without dots may have a hyphen only as its second character. One with dots ends in letters.
fn is_host_name(text: &str) -> bool {
    let is_label = |label: &str| {
        label.len() <= 63 && matches(label, r"^[\p{L}\p{S}\d]([\p{L}\p{S}\d-]*[\p{L}\p{S}\d])?$")
    };
    match text.rsplit_once('.') {
        None => text.len() <= 63 && matches(text, r"^[\p{L}\p{S}\d]-?[\p{L}\p{S}\d]*$"),
        Some((_, last)) => {
            text.len() <= 255 && text.split('.').all(is_label) && matches(last, r"^\p{L}{2,}$")
        }
    }
}

fn is_mac(text: &str) -> bool {
    let digits = text.replace([':', '-', '.'], "");
    digits.len() < text.len()
        && [12, 16, 40].contains(&digits.len())
        && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_uuid(text: &str) -> bool {
    matches(text, "^[[:xdigit:]]{8}(-?[[:xdigit:]]{4}){3}-?[[:xdigit:]]{12}$")
}

/// What Go takes for the target of a request: an absolute path, or anything with a scheme. Browsers' rules,
/// which the libraries follow, refuse some of that, such as an empty host.
pub fn is_request_uri(text: &str) -> bool {
    const AUTHORITY: &str = r"^([^ ]*@)?(\[[^ ]*\]|[^ @\\^`{|}:]*)(:\d*)?$";
    let target = text.split('?').next().unwrap_or_default();
    let has_sound_escapes = !matches(target, "%[[:xdigit:]]?([^[:xdigit:]]|$)");
    let has_scheme = matches(text, "^[A-Za-z][A-Za-z0-9+.-]*:");
    let is_well_formed = match target.split_once(':').filter(|_| has_scheme).map(|(_, rest)| rest) {
        Some(rest) if rest.starts_with("//") => {
            has_sound_escapes && matches(rest[2..].split('/').next().unwrap_or_default(), AUTHORITY)
        }
        Some(rest) => has_sound_escapes || !rest.starts_with('/'),
        None => text == "*" || text.starts_with('/') && has_sound_escapes,
    };
    is_well_formed && !text.contains(|character: char| character.is_ascii_control())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_example_has_its_format_and_other_text_does_not() {
        for (Format { name, func }, example) in ALL {
            assert!(func(&example.into()).is_ok() && func(&"no such thing".into()).is_err(), "{name}");
        }
    }
}
