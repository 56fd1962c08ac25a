//! Findings for labels that a controller copies to other objects.

use crate::model::{FaultKey, Finding, Item, ItemStyle, Report, is_label_value, is_qualified_name};
use crate::read::{Cause, TextMap, Unverified};

const MAX_LABELS: usize = 1_000;

pub const VALID_KEY: &str = "use a name of at most 63 letters, digits, hyphens, underscores and dots, with or without a domain and a slash before it";
pub const VALID_VALUE: &str =
    "use at most 63 letters, digits, hyphens, underscores and dots, with a letter or digit at each end";

/// Reports the keys and the values that Kubernetes would refuse. The controller puts `prefix` before each key.
pub fn report_invalid(path: &str, labels: &TextMap, prefix: &str, key_remedy: &str, report: &mut Report) {
    report.part(labels.is_whole());
    if labels.readable().nth(MAX_LABELS).is_some() {
        return report.unverified(Unverified::new(
            Cause::Other,
            format!("{path} is past the limit of {MAX_LABELS} entries"),
        ));
    }
    let (mut keys, mut values) = (Vec::new(), Vec::new());
    for (key, value) in labels.readable() {
        if !is_qualified_name(&[prefix, key].concat()) {
            keys.push(Item { text: key.into(), key: Some(FaultKey::of((path, key))) });
        }
        if let Some(Some(value)) = report.part(value.text())
            && !is_label_value(value)
        {
            values.push(Item {
                text: [key, "=", value].concat().into(),
                key: Some(FaultKey::of((path, key, value))),
            });
        }
    }
    if !keys.is_empty() {
        let problem = match prefix {
            "" => "these are not valid keys for a label".to_owned(),
            _ => format!("with {prefix} before them, these are not valid keys for a label"),
        };
        report.finding(Finding::new(path, problem, key_remedy).of_items(ItemStyle::List, keys));
    }
    if !values.is_empty() {
        report.finding(
            Finding::new(path, "these are not valid values for a label", VALID_VALUE)
                .of_items(ItemStyle::List, values),
        );
    }
}
