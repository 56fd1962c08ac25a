//! Findings and checks for the kinds of field that both clusters and pools have.

use crate::model::{Finding, Report, is_dns_subdomain};
use crate::platforms::hypershift::{Amount, Named, NumberOrText};
use crate::read::{Known, Optional, Text};

/// A finding that keeps its identity when its entry moves within a list.
#[inline(never)]
pub fn fault(path: &str, problem: &str, remedy: &str) -> Finding {
    let field: String = path.chars().filter(|character| !character.is_ascii_digit()).collect();
    Finding::new(path, problem, remedy).keyed((field, problem))
}

/// A finding that starts by quoting the value, so that another bad value counts as another fault.
#[inline(never)]
pub fn bad_value(path: &str, value: &str, problem: &str, remedy: &str) -> Finding {
    fault(path, &["\"", value, "\" ", problem].concat(), remedy)
}

#[inline(never)]
pub fn missing(path: &str, needed_by: &str) -> Finding {
    fault(path, &["it is missing, and ", needed_by, " needs it"].concat(), "add the field")
}

/// The path of a field in one entry of a list.
#[inline(never)]
pub fn entry_path(list: &str, index: usize, field: &str) -> String {
    format!("{list}[{index}].{field}")
}

/// Checks a field that the CRD requires, but lets be empty.
pub fn check_not_empty(path: &str, field: &Text, needed_by: &str, report: &mut Report) {
    if report.part(field.get()).flatten().is_some_and(String::is_empty) {
        report.finding(fault(path, &["it is empty, and ", needed_by, " needs it"].concat(), "fill it in"));
    }
}

/// Checks the name of an object that the controller cannot do without.
pub fn check_name(path: &str, name: &Text, needed_by: &str, report: &mut Report) {
    match report.part(name.text()) {
        Some(None) => report.finding(missing(path, needed_by)),
        // In a manifest, this may be a placeholder that a later step fills in.
        Some(Some(name)) if !is_dns_subdomain(name) => report.finding(
            bad_value(
                path,
                name,
                "cannot be the name of an object",
                "use lower-case letters, digits, hyphens and dots",
            )
            .warn_only(),
        ),
        _ => {}
    }
}

/// Checks a reference that may be left out, but needs a name once it is there.
pub fn check_reference(path: &str, reference: &Optional<Named>, needed_by: &str, report: &mut Report) {
    if let Some(Some(reference)) = report.part(reference.get()) {
        check_name(&[path, ".name"].concat(), &reference.name, needed_by, report);
    }
}

/// The finding for a size, such as `8Gi`, that is zero or negative.
pub fn empty_size(path: &str, field: &NumberOrText, example: &str) -> Known<Option<Finding>> {
    let text = match field.get()? {
        None => return Ok(None),
        Some(Amount::Number(number)) => &number.to_string(),
        Some(Amount::Text(text)) => text,
    };
    let number = text.split(|character: char| character.is_ascii_alphabetic()).next().unwrap_or_default();
    let is_zero = number.contains('0') && number.bytes().all(|byte| b"+0.".contains(&byte));
    Ok((is_zero || number.starts_with('-'))
        .then(|| bad_value(path, text, "is not above zero", &["use a size such as ", example].concat())))
}

/// The CRD looks only at the start of a time, and HyperShift ignores one that it cannot read.
pub fn check_pause(paused_until: &Text, report: &mut Report) -> Known<()> {
    if let Some(text) = paused_until.text()?
        && !matches!(text, "true" | "True" | "false" | "False")
        && chrono::DateTime::parse_from_rfc3339(text).is_err()
    {
        let problem = "is not a time that the operator can read, so nothing is paused";
        let remedy = "use \"true\", or a time with its zone, as in 2030-01-31T18:00:00Z";
        report.finding(bad_value("spec.pausedUntil", text, problem, remedy).warn_only());
    }
    Ok(())
}
