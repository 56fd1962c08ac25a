//! Durations, as Go's `time.ParseDuration` reads them.

use super::fields::bad_value;
use crate::model::Finding;

/// No real duration comes near this, and reading a far longer one would cost more than a request may.
const LONGEST: usize = 1_000;

/// The finding for a text that Go cannot read as a duration.
pub fn bad_duration(path: &str, text: &str) -> Option<Finding> {
    if text.len() > LONGEST {
        let problem = format!("this duration is longer than {LONGEST} characters, so it was not checked");
        return Some(Finding::new(path, problem, "write it as in 1h30m").warn_only());
    }
    let remedy = match nanoseconds(text) {
        Some(length) if length <= i64::MAX.unsigned_abs() => return None,
        Some(_) => "use less than 292 years, or leave it out".to_owned(),
        None => match text.strip_suffix('d').and_then(|days| days.parse::<u16>().ok()) {
            Some(days) => format!("use {}h", u32::from(days).saturating_mul(24)),
            None => "use the units h, m and s, as in 24h or 1h30m".to_owned(),
        },
    };
    Some(bad_value(path, text, "is not a duration that the operator can read", &remedy))
}

/// The length of a duration, without its sign and its fractions. It stops counting at `u64::MAX`.
fn nanoseconds(text: &str) -> Option<u64> {
    let is_of_number = |character: char| character.is_ascii_digit() || character == '.';
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let mut total = 0_u64;
    loop {
        let (number, after) =
            rest.split_at(rest.find(|character| !is_of_number(character)).unwrap_or(rest.len()));
        let (unit, after) = after.split_at(after.find(is_of_number).unwrap_or(after.len()));
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        if matches!(number, "" | ".") || fraction.contains('.') {
            return None;
        }
        let unit = match unit {
            "ns" => 1,
            "us" | "\u{b5}s" | "\u{3bc}s" => 1_000,
            "ms" => 1_000_000,
            "s" => 1_000_000_000,
            "m" => 60_000_000_000,
            "h" => 3_600_000_000_000,
            _ => return None,
        };
        let count = if whole.is_empty() { 0 } else { whole.parse().unwrap_or(u64::MAX) };
        total = total.saturating_add(count.saturating_mul(unit));
        if after.is_empty() {
            return Some(total);
        }
        rest = after;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_those_of_go() {
        for text in
            ["0", "-0", "+5s", "1h30m", "1.5h", ".5s", "5.s", "300ms", "1\u{b5}s", "1\u{3bc}s", "24h0m0s"]
        {
            assert_eq!(bad_duration("", text), None, "{text}");
        }
        for text in ["", "-", "45", "00", "1d", "1h 30m", "h", ".s", "1.2.3s", "1H", "1h-5m", "5m0", "--1s"] {
            assert!(bad_duration("", text).is_some(), "{text}");
        }
    }

    #[test]
    fn a_duration_must_fit_in_64_bits() {
        assert_eq!(bad_duration("", "2562047h47m16s"), None);
        for text in ["2562047h47m17s", "2562048h", "99999999999999999999ns"] {
            assert!(bad_duration("", text).is_some(), "{text}");
        }
    }
}
