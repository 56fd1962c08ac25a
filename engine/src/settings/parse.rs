//! Reads settings, and says of a bad one which key it is and what that key takes.

use serde_json::Value;

use super::{Action, GatedMinors, Releases, Settings, Skip};
use crate::kinds::is_dns_subdomain;
use crate::response::one_line;
use crate::rules::{RULES, Rule};
use crate::versions::{Minor, Version};
use crate::view::child_path;

type Parsed<T = ()> = Result<T, String>;
type Setter = fn(&mut Settings, &Entry) -> Parsed;

const A_MINOR: &str = "an OpenShift minor such as \"4.16\"";

/// Every setting, by its dotted path. What lies between them is a section.
const SETTINGS: &[(&str, Setter)] = &[
    ("rules", rule_actions),
    ("onUnverified", |settings, entry| {
        let choices = [("warn", false), ("deny", true)];
        entry.choice(&choices, "warn or deny").map(|deny| settings.deny_unverified = deny)
    }),
    ("skip.annotation", |settings, entry| skip_annotation(&mut settings.skip, entry)),
    ("skip.users", |settings, entry| entry.names().map(|users| settings.skip.users = users)),
    ("skip.groups", |settings, entry| entry.names().map(|groups| settings.skip.groups = groups)),
    ("skip.honorHyperShiftAnnotation", |settings, entry| {
        entry.flag().map(|honor| settings.skip.honor_hypershift_annotation = honor)
    }),
    ("releases.minimum", |settings, entry| {
        entry.version(Minor::parse, A_MINOR).map(|minor| settings.releases.minimum = Some(minor))
    }),
    ("releases.maximum", |settings, entry| {
        entry.version(Minor::parse, A_MINOR).map(|minor| settings.releases.maximum = Some(minor))
    }),
    ("releases.operatorNamespace", |settings, entry| operator_namespace(&mut settings.releases, entry)),
    ("releases.images", |settings, entry| images(&mut settings.releases, entry)),
    ("releases.registries", |settings, entry| registries(&mut settings.releases, entry)),
    ("pools.maxMinorsBehind.hypershift", |settings, entry| {
        entry.count().map(|minors| settings.max_minors_behind.hypershift = minors)
    }),
    ("pools.maxMinorsBehind.rosa", |settings, entry| {
        entry.count().map(|minors| settings.max_minors_behind.rosa = minors)
    }),
    ("versionGate.minors", |settings, entry| {
        gated_minors(entry).map(|minors| settings.version_gate.minors = minors)
    }),
    ("versionGate.allowAlwaysAcknowledge", |settings, entry| {
        entry.flag().map(|allow| settings.version_gate.allow_always_acknowledge = allow)
    }),
];

impl Settings {
    /// The error is one line, fit to show.
    pub fn parse(json: &Value) -> Result<Self, String> {
        let mut settings = Self::default();
        section(&mut settings, &Entry { path: String::new(), value: json })
            .map_err(|message| one_line(&message))?;
        match (settings.releases.minimum, settings.releases.maximum) {
            (Some(minimum), Some(maximum)) if minimum > maximum => {
                Err(format!("releases.minimum ({minimum}) must not be above releases.maximum ({maximum})"))
            }
            _ => Ok(settings),
        }
    }

    /// The dotted path of every setting.
    pub fn paths() -> impl Iterator<Item = &'static str> {
        SETTINGS.iter().map(|(path, _)| *path)
    }
}

fn section(settings: &mut Settings, section_entry: &Entry) -> Parsed {
    for (key, entry) in section_entry.members()? {
        let known = keys_of(&section_entry.path);
        if !known.contains(&key) {
            return Err(format!("{} is not a setting; the keys there are {}", entry.path, known.join(", ")));
        }
        match SETTINGS.iter().find(|(path, _)| *path == entry.path) {
            _ if entry.value.is_null() => {}
            Some((_, set)) => set(settings, &entry)?,
            None => section(settings, &entry)?,
        }
    }
    Ok(())
}

fn keys_of(section: &str) -> Vec<&'static str> {
    let prefix = child_path(section, "");
    let below = Settings::paths().filter_map(|path| path.strip_prefix(&prefix));
    let mut keys: Vec<_> = below.filter_map(|path| path.split('.').next()).collect();
    keys.dedup();
    keys
}

fn rule_actions(settings: &mut Settings, rules: &Entry) -> Parsed {
    let choices = [Action::Deny, Action::Warn, Action::Ignore].map(|action| (action.name(), action));
    for (id, entry) in rules.members()? {
        let Some(rule) = Rule::find(id) else {
            let ids: Vec<_> = RULES.iter().map(|rule| rule.id).collect();
            return Err(format!("{} is not a rule; the rules are {}", entry.path, ids.join(", ")));
        };
        match entry.value {
            Value::Null => {}
            Value::Bool(false) => {
                return Err(
                    entry.refuse("deny, warn or ignore") + "; YAML reads off as false, so write ignore"
                );
            }
            _ => settings.rules.push((rule.id, entry.choice(&choices, "deny, warn or ignore")?)),
        }
    }
    Ok(())
}

fn skip_annotation(skip: &mut Skip, entry: &Entry) -> Parsed {
    let takes = "an annotation key such as example.com/skip, with at most 57 characters after the slash so \
                 that -until fits";
    let key = entry.text(takes)?;
    let until = format!("{key}-until");
    if !is_annotation_key(key) || !is_annotation_key(&until) {
        return Err(entry.refuse(takes));
    }
    (skip.annotation, skip.until_annotation) = (key.to_owned().into(), until.into());
    Ok(())
}

fn is_annotation_key(key: &str) -> bool {
    // Kubernetes lowers the case of an annotation key before it checks it.
    let key = key.to_ascii_lowercase();
    let (prefix, name) = key.split_once('/').map_or((None, &*key), |(prefix, name)| (Some(prefix), name));
    let alphanumeric = |character: char| character.is_ascii_alphanumeric();
    prefix.is_none_or(is_dns_subdomain)
        && name.len() <= 63
        && name.starts_with(alphanumeric)
        && name.ends_with(alphanumeric)
        && name.chars().all(|character| alphanumeric(character) || matches!(character, '-' | '_' | '.'))
}

fn operator_namespace(releases: &mut Releases, entry: &Entry) -> Parsed {
    let takes = "the name of a namespace, or \"\" to turn the lookup off";
    let namespace = entry.text(takes)?;
    if !namespace.is_empty() && !is_dns_subdomain(namespace) {
        return Err(entry.refuse(takes));
    }
    releases.operator_namespace = namespace.to_owned().into();
    Ok(())
}

fn images(releases: &mut Releases, images: &Entry) -> Parsed {
    for (image, entry) in images.members()?.filter(|(_, entry)| !entry.value.is_null()) {
        let version = entry.version(Version::parse, "an OpenShift version such as \"4.18.5\"")?;
        releases.images.insert(image.to_owned(), version);
    }
    Ok(())
}

fn registries(releases: &mut Releases, registries: &Entry) -> Parsed {
    let takes = "a list of repositories such as quay.io/openshift-release-dev, with no scheme or digest";
    for entry in registries.entries(takes)? {
        let repository = entry.text(takes)?.trim_end_matches('/');
        if repository.is_empty() || repository.contains("://") || repository.contains(['@', ' ']) {
            return Err(entry.refuse(takes));
        }
        releases.registries.push(repository.to_owned());
    }
    Ok(())
}

fn gated_minors(minors: &Entry) -> Parsed<GatedMinors> {
    let takes = "a list of OpenShift minors such as \"4.16\", or \"*\" in it for every minor";
    let (mut listed, mut every) = (Vec::new(), false);
    for entry in minors.entries(takes)? {
        match entry.value.as_str() {
            Some("*") => every = true,
            _ => listed.push(entry.version(Minor::parse, takes)?),
        }
    }
    Ok(if every { GatedMinors::Every } else { GatedMinors::Listed(listed) })
}

/// A value in the settings, with the path that a refusal names.
struct Entry<'a> {
    path: String,
    value: &'a Value,
}

impl<'a> Entry<'a> {
    fn refuse(&self, takes: &str) -> String {
        let path = if self.path.is_empty() { "settings" } else { &self.path };
        let found = match self.value {
            Value::Array(_) => "a list".to_owned(),
            Value::Object(_) => "a map".to_owned(),
            Value::String(text) => format!("\"{text}\""),
            Value::Number(number) => number.to_string(),
            Value::Bool(flag) => flag.to_string(),
            Value::Null => "null".to_owned(),
        };
        format!("{path} takes {takes}, not {found}")
    }

    fn members(&self) -> Parsed<impl Iterator<Item = (&'a str, Entry<'a>)>> {
        if !self.value.is_object() && !self.value.is_null() {
            return Err(self.refuse("a map"));
        }
        let members = self.value.as_object().into_iter().flatten();
        Ok(members.map(|(key, value)| (key.as_str(), Entry { path: child_path(&self.path, key), value })))
    }

    fn entries(&self, takes: &str) -> Parsed<impl Iterator<Item = Entry<'a>>> {
        let entries = self.value.as_array().ok_or_else(|| self.refuse(takes))?;
        Ok(entries.iter().map(|value| Entry { path: self.path.clone(), value }))
    }

    fn text(&self, takes: &str) -> Parsed<&'a str> {
        self.value.as_str().ok_or_else(|| self.refuse(takes))
    }

    fn names(&self) -> Parsed<Vec<String>> {
        let takes = "a list of names";
        self.entries(takes)?.map(|entry| entry.text(takes).map(str::to_owned)).collect()
    }

    fn flag(&self) -> Parsed<bool> {
        self.value.as_bool().ok_or_else(|| self.refuse("true or false"))
    }

    fn count(&self) -> Parsed<u32> {
        let count = self.value.as_u64().and_then(|count| count.try_into().ok());
        count.ok_or_else(|| self.refuse("a whole number of minors, 0 or more"))
    }

    fn choice<T: Copy>(&self, choices: &[(&str, T)], takes: &str) -> Parsed<T> {
        let text = self.text(takes)?;
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
        chosen.map(|(_, choice)| *choice).ok_or_else(|| self.refuse(takes))
    }

    fn version<T>(&self, parse: fn(&str) -> Option<T>, takes: &str) -> Parsed<T> {
        if self.value.is_number() {
            return Err(self.refuse(takes) + "; quote it, since YAML reads 4.20 as the number 4.2");
        }
        parse(self.text(takes)?).ok_or_else(|| self.refuse(takes))
    }
}

#[cfg(test)]
mod tests {
    use expect_test::expect;
    use serde_json::json;

    use super::*;

    #[test]
    fn refusals_name_the_key_and_what_it_takes() {
        let refusals = [
            json!([]),
            json!({"onUnverifed": null}),
            json!({"skip.users": ["a"]}),
            json!({"pools": {"maxMinorsBehind": 2}}),
            json!({"pools": {"maxMinorsBehind": {"aws": 2}}}),
            json!({"pools": {"maxMinorsBehind": {"rosa": -1}}}),
            json!({"rules": {"version-gate": false}}),
            json!({"skip": {"annotation": "a/b/c"}}),
            json!({"releases": {"minimum": 4.2}}),
            json!({"releases": {"minimum": "5.1", "maximum": "4.23"}}),
            json!({"releases": {"operatorNamespace": "../a"}}),
            json!({"releases": {"images": {"a:b": "4.18"}}}),
            json!({"releases": {"registries": ["https://quay.io"]}}),
            json!({"versionGate": {"minors": ["*", "next"]}}),
        ];
        expect![[r#"
            settings takes a map, not a list
            onUnverifed is not a setting; the keys there are rules, onUnverified, skip, releases, pools, versionGate
            skip.users is not a setting; the keys there are rules, onUnverified, skip, releases, pools, versionGate
            pools.maxMinorsBehind takes a map, not 2
            pools.maxMinorsBehind.aws is not a setting; the keys there are hypershift, rosa
            pools.maxMinorsBehind.rosa takes a whole number of minors, 0 or more, not -1
            rules.version-gate takes deny, warn or ignore, not false; YAML reads off as false, so write ignore
            skip.annotation takes an annotation key such as example.com/skip, with at most 57 characters after the slash so that -until fits, not "a/b/c"
            releases.minimum takes an OpenShift minor such as "4.16", not 4.2; quote it, since YAML reads 4.20 as the number 4.2
            releases.minimum (5.1) must not be above releases.maximum (4.23)
            releases.operatorNamespace takes the name of a namespace, or "" to turn the lookup off, not "../a"
            releases.images.a:b takes an OpenShift version such as "4.18.5", not "4.18"
            releases.registries takes a list of repositories such as quay.io/openshift-release-dev, with no scheme or digest, not "https://quay.io"
            versionGate.minors takes a list of OpenShift minors such as "4.16", or "*" in it for every minor, not "next"
        "#]].assert_eq(&refusals.map(|json| Settings::parse(&json).unwrap_err() + "\n").concat());
    }

    #[test]
    fn a_trailing_slash_on_a_registry_is_dropped() {
        let settings = Settings::parse(&json!({"releases": {"registries": ["quay.io/a/"]}})).unwrap();
        assert_eq!(settings.releases.registries, ["quay.io/a"]);
    }
}
