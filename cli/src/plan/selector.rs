//! kubectl's label selectors, such as `env=dev,ring in (0, 1),!frozen`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use kube::core::{Expression, SelectorExt};
use regex::Regex;

/// A cluster is selected if its labels meet every requirement.
#[derive(Clone, Default)]
pub struct Selector(Vec<Requirement>);

#[derive(Clone)]
enum Requirement {
    Label(Expression),
    /// `key>1` or `key<1`, which kubectl takes and the API's own type cannot hold.
    Number(String, std::cmp::Ordering, i64),
}

impl Selector {
    /// kubectl takes an empty selector for all. Here that is refused, as an unset variable would move every ring.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut is_in_set = false;
        let ends_requirement = |character| {
            is_in_set = character == '(' || is_in_set && character != ')';
            character == ',' && !is_in_set
        };
        let read = |part: &str| {
            Requirement::parse(part.trim()).ok_or_else(|| {
                format!("\"{part}\" is no requirement; write one such as env=dev, env!=prod, ring in (0,1) or !frozen")
            })
        };
        text.split(ends_requirement).map(read).collect::<Result<_, _>>().map(Self)
    }

    /// The labels are asked for only if there is a requirement.
    pub fn selects(&self, labels: impl FnOnce() -> BTreeMap<String, String>) -> bool {
        self.0.is_empty() || {
            let labels = labels();
            self.0.iter().all(|requirement| requirement.is_met_by(&labels))
        }
    }
}

impl Requirement {
    fn parse(text: &str) -> Option<Self> {
        static FORM: LazyLock<Regex> = LazyLock::new(|| {
            let name = r"[[:alnum:]](?:[[:word:].-]*[[:alnum:]])?";
            let (key, value) = (format!(r"(?:[a-z0-9.-]+/)?{name}"), format!(r" *(?:{name})? *"));
            let test = format!(r" *(==?|!=|<|>)({value})| +(in|notin) *\(({value}(?:,{value})*)\)");
            Regex::new(&format!(r"^(?:! *({key})|({key})(?:{test})?)$")).expect("a valid pattern")
        });
        let found = FORM.captures(text)?;
        let either = |first, second| Some(found.get(first).or(found.get(second))?.as_str().trim());
        let (key, value) = (either(1, 2)?.to_owned(), either(4, 6).unwrap_or_default());
        let set = || value.split(',').map(|it| it.trim().to_owned()).collect::<BTreeSet<_>>();
        Some(match either(3, 5) {
            None if text.starts_with('!') => Self::Label(Expression::DoesNotExist(key)),
            None => Self::Label(Expression::Exists(key)),
            Some("<") => Self::Number(key, std::cmp::Ordering::Less, value.parse().ok()?),
            Some(">") => Self::Number(key, std::cmp::Ordering::Greater, value.parse().ok()?),
            Some("!=" | "notin") => Self::Label(Expression::NotIn(key, set())),
            Some(_) => Self::Label(Expression::In(key, set())),
        })
    }

    fn is_met_by(&self, labels: &BTreeMap<String, String>) -> bool {
        match self {
            Self::Label(expression) => expression.matches(labels),
            Self::Number(key, order, limit) => labels
                .get(key)
                .and_then(|it| it.parse::<i64>().ok())
                .is_some_and(|it| it.cmp(limit) == *order),
        }
    }
}
