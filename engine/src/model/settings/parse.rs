//! Reads settings, and says of a bad one which key it is and what that key takes.

use super::entry::{Entry, Parsed};
use super::images::Images;
use super::json::Json;
use super::values::{ALL_RULES, Action, GatedMinors, Releases, Settings, Skip};
use crate::model::metadata::{is_dns_subdomain, is_qualified_name};
use crate::model::versions::Minor;

const A_MINOR: &str = "an OpenShift minor such as \"4.16\"";

type Section = &'static [(&'static str, Node)];

enum Node {
    Section(Section),
    Setting(fn(&mut Settings, &Entry) -> Parsed),
    Rules,
}

const SETTINGS: Section = &[
    ("rules", Node::Rules),
    (
        "onUnverified",
        Node::Setting(|settings, entry| {
            let choices = [("warn", false), ("deny", true)];
            entry.choice(&choices, "warn or deny").map(|deny| settings.deny_unverified = deny)
        }),
    ),
    ("skip", Node::Section(SKIP)),
    ("releases", Node::Section(RELEASES)),
    ("pools", Node::Section(&[("maxMinorsBehind", Node::Section(MAX_MINORS_BEHIND))])),
    ("versionGate", Node::Section(VERSION_GATE)),
    ("lookups", Node::Section(&[("serviceAccount", Node::Setting(service_account))])),
];

const SKIP: Section = &[
    ("annotation", Node::Setting(|to, entry| skip_annotation(&mut to.skip, entry))),
    ("users", Node::Setting(|to, entry| entry.names().map(|users| to.skip.users = users))),
    ("groups", Node::Setting(|to, entry| entry.names().map(|groups| to.skip.groups = groups))),
    (
        "honorHyperShiftAnnotation",
        Node::Setting(|to, entry| entry.flag().map(|honor| to.skip.honor_hypershift_annotation = honor)),
    ),
];

const RELEASES: Section = &[
    ("minimum", Node::Setting(|to, entry| minor(entry).map(|minor| to.releases.minimum = Some(minor)))),
    ("maximum", Node::Setting(|to, entry| minor(entry).map(|minor| to.releases.maximum = Some(minor)))),
    ("checkOperator", Node::Setting(|to, entry| entry.flag().map(|on| to.releases.check_operator = on))),
    ("operatorNamespace", Node::Setting(|to, entry| operator_namespace(&mut to.releases, entry))),
    ("images", Node::Setting(|to, entry| images(&mut to.releases, entry))),
    ("registries", Node::Setting(|to, entry| registries(&mut to.releases, entry))),
];

const MAX_MINORS_BEHIND: Section = &[
    ("hypershift", Node::Setting(|to, entry| entry.count().map(|n| to.max_minors_behind.hypershift = n))),
    ("rosa", Node::Setting(|to, entry| entry.count().map(|n| to.max_minors_behind.rosa = n))),
    ("clusterApi", Node::Setting(|to, entry| entry.count().map(|n| to.max_minors_behind.cluster_api = n))),
];

const VERSION_GATE: Section = &[
    ("minors", Node::Setting(|to, entry| gated_minors(entry).map(|minors| to.version_gate.minors = minors))),
    (
        "allowAlwaysAcknowledge",
        Node::Setting(|to, entry| entry.flag().map(|allow| to.version_gate.allow_always_acknowledge = allow)),
    ),
];

impl Settings {
    /// Leaves `releases.images` to [`Images::validate`]. The error is raw text.
    pub fn read(json: &Json, rule_ids: &[&'static str]) -> Result<Self, String> {
        let mut settings = Self::default();
        read_section(&mut settings, SETTINGS, &Entry { parent: None, key: "", value: json }, rule_ids)?;
        match (settings.releases.minimum, settings.releases.maximum) {
            (Some(minimum), Some(maximum)) if minimum > maximum => {
                Err(format!("releases.minimum ({minimum}) must not be above releases.maximum ({maximum})"))
            }
            _ => Ok(settings),
        }
    }

    /// The dotted path of every setting.
    pub fn paths() -> Vec<String> {
        paths_in(SETTINGS)
    }
}

fn paths_in(section: Section) -> Vec<String> {
    let paths = |(key, node): &(&str, Node)| match node {
        Node::Section(inner) => paths_in(inner).iter().map(|path| format!("{key}.{path}")).collect(),
        _ => vec![key.to_string()],
    };
    section.iter().flat_map(paths).collect()
}

fn read_section(settings: &mut Settings, section: Section, map: &Entry, rule_ids: &[&'static str]) -> Parsed {
    for entry in map.members()? {
        let Some((_, node)) = section.iter().find(|(key, _)| *key == entry.key) else {
            let known: Vec<_> = section.iter().map(|(key, _)| *key).collect();
            return Err(format!("{entry} is not a setting; the keys there are {}", known.join(", ")));
        };
        match node {
            _ if entry.is_null() => {}
            Node::Section(inner) => read_section(settings, inner, &entry, rule_ids)?,
            Node::Setting(set) => set(settings, &entry)?,
            Node::Rules => rule_actions(settings, &entry, rule_ids)?,
        }
    }
    Ok(())
}

fn rule_actions(settings: &mut Settings, rules: &Entry, rule_ids: &[&'static str]) -> Parsed {
    let choices = [Action::Deny, Action::Warn, Action::Ignore].map(|action| (action.name(), action));
    for entry in rules.members()? {
        let Some(id) = rule_ids.iter().chain([&ALL_RULES]).find(|id| **id == entry.key) else {
            return Err(format!("{entry} is not a rule; the rules are {}, or all", rule_ids.join(", ")));
        };
        match entry.value {
            Json::Null => {}
            Json::Flag(false) => {
                return Err(
                    entry.refuse("deny, warn or ignore") + "; YAML reads off as false, so write ignore"
                );
            }
            _ => settings.rules.push((id, entry.choice(&choices, "deny, warn or ignore")?)),
        }
    }
    Ok(())
}

fn minor(entry: &Entry) -> Parsed<Minor> {
    entry.version(Minor::parse, A_MINOR)
}

fn skip_annotation(skip: &mut Skip, entry: &Entry) -> Parsed {
    let takes = "an annotation key such as example.com/skip, with at most 57 characters after the slash so \
                 that -until fits";
    let key = entry.text(takes)?;
    let until = format!("{key}-until");
    // Kubernetes lowers the case of an annotation key before it checks it.
    if ![key, &until].iter().all(|key| is_qualified_name(&key.to_ascii_lowercase())) {
        return Err(entry.refuse(takes));
    }
    (skip.annotation, skip.until_annotation) = (key.to_owned().into(), until.into());
    Ok(())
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

fn images(releases: &mut Releases, entry: &Entry) -> Parsed {
    let Json::Images(unread) = entry.value else { return Err(entry.refuse("a map")) };
    releases.images = Images::new(unread.clone());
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
        match entry.value {
            Json::Text(text) if text == "*" => every = true,
            // Rancher's form cannot save an empty list.
            Json::Text(text) if text == "none" => {}
            _ => listed.push(entry.version(Minor::parse, takes)?),
        }
    }
    Ok(if every { GatedMinors::Every } else { GatedMinors::Listed(listed) })
}

fn service_account(settings: &mut Settings, entry: &Entry) -> Parsed {
    let takes = "a service account's username, such as system:serviceaccount:kubewarden:policy-server";
    let username = entry.text(takes)?;
    let parts = username.strip_prefix("system:serviceaccount:").and_then(|rest| rest.split_once(':'));
    if !parts.is_some_and(|(namespace, name)| is_dns_subdomain(namespace) && is_dns_subdomain(name)) {
        return Err(entry.refuse(takes));
    }
    settings.service_account = username.to_owned().into();
    Ok(())
}
