//! Reads settings, and says of a bad one which key it is and what that key takes.

use super::images::Images;
use super::json::Json;
use super::setting::{Parsed, Setting};
use super::values::{ALL_RULES, Action, GatedMinors, Releases, Settings, Skip};
use crate::model::metadata::{is_dns_subdomain, is_qualified_name};
use crate::model::versions::Minor;

const A_MINOR: &str = "an OpenShift minor such as \"4.16\"";

type Section = &'static [(&'static str, Node)];

enum Node {
    Section(Section),
    Value(fn(&mut Settings, &Setting) -> Parsed),
    /// A value that names rules, and so is read with the list of their IDs.
    NamingRules(fn(&mut Settings, &Setting, &[&'static str]) -> Parsed),
}

const SETTINGS: Section = &[
    ("rules", Node::NamingRules(rule_actions)),
    (
        "onUnverified",
        Node::Value(|settings, given| {
            let choices = [("warn", false), ("deny", true)];
            given.choice(&choices, "warn or deny").map(|deny| settings.deny_unverified = deny)
        }),
    ),
    ("skip", Node::Section(SKIP)),
    ("releases", Node::Section(RELEASES)),
    ("pools", Node::Section(&[("maxMinorsBehind", Node::Section(MAX_MINORS_BEHIND))])),
    ("versionGate", Node::Section(VERSION_GATE)),
    ("deletionGuard", Node::Section(&[("controllers", Node::Value(deleting_controllers))])),
    ("lookups", Node::Section(&[("serviceAccount", Node::Value(service_account))])),
];

const SKIP: Section = &[
    ("annotation", Node::Value(|to, given| skip_annotation(&mut to.skip, given))),
    ("users", Node::Value(|to, given| given.names().map(|users| to.skip.users = users))),
    ("groups", Node::Value(|to, given| given.names().map(|groups| to.skip.groups = groups))),
    (
        "honorHyperShiftAnnotation",
        Node::Value(|to, given| given.flag().map(|honor| to.skip.honor_hypershift_annotation = honor)),
    ),
    ("maxDays", Node::Value(|to, given| given.count("days").map(|days| to.skip.max_days = Some(days)))),
    ("forbiddenRules", Node::NamingRules(forbidden_rules)),
];

const RELEASES: Section = &[
    ("minimum", Node::Value(|to, given| minor(given).map(|minor| to.releases.minimum = Some(minor)))),
    ("maximum", Node::Value(|to, given| minor(given).map(|minor| to.releases.maximum = Some(minor)))),
    ("checkOperator", Node::Value(|to, given| given.flag().map(|on| to.releases.check_operator = on))),
    ("operatorNamespace", Node::Value(|to, given| operator_namespace(&mut to.releases, given))),
    ("images", Node::Value(|to, given| images(&mut to.releases, given))),
    ("registries", Node::Value(|to, given| registries(&mut to.releases, given))),
];

const MAX_MINORS_BEHIND: Section = &[
    (
        "hypershift",
        Node::Value(|to, given| given.count("minors").map(|n| to.max_minors_behind.hypershift = n)),
    ),
    ("rosa", Node::Value(|to, given| given.count("minors").map(|n| to.max_minors_behind.rosa = n))),
    (
        "clusterApi",
        Node::Value(|to, given| given.count("minors").map(|n| to.max_minors_behind.cluster_api = n)),
    ),
];

const VERSION_GATE: Section = &[
    ("minors", Node::Value(|to, given| gated_minors(given).map(|minors| to.version_gate.minors = minors))),
    (
        "allowAlwaysAcknowledge",
        Node::Value(|to, given| given.flag().map(|allow| to.version_gate.allow_always_acknowledge = allow)),
    ),
];

impl Settings {
    /// Reads all but `releases.images`, which [`Images::validate`] checks. The error is not yet escaped.
    pub fn read(json: &Json, rule_ids: &[&'static str]) -> Result<Self, String> {
        let mut settings = Self::default();
        read_section(&mut settings, SETTINGS, &Setting { parent: None, key: "", value: json }, rule_ids)?;
        // HyperShift's annotation cannot expire, so it would be a way around the longest term.
        settings.skip.honor_hypershift_annotation &= settings.skip.max_days.is_none();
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

fn read_section(
    settings: &mut Settings,
    section: Section,
    map: &Setting,
    rule_ids: &[&'static str],
) -> Parsed {
    for given in map.members()? {
        let Some((_, node)) = section.iter().find(|(key, _)| *key == given.key) else {
            let known: Vec<_> = section.iter().map(|(key, _)| *key).collect();
            return Err(format!("{given} is not a setting; the keys there are {}", known.join(", ")));
        };
        match node {
            _ if given.is_null() => {}
            Node::Section(inner) => read_section(settings, inner, &given, rule_ids)?,
            Node::Value(set) => set(settings, &given)?,
            Node::NamingRules(set) => set(settings, &given, rule_ids)?,
        }
    }
    Ok(())
}

fn rule_actions(settings: &mut Settings, rules: &Setting, rule_ids: &[&'static str]) -> Parsed {
    let choices = [Action::Deny, Action::Warn, Action::Ignore].map(|action| (action.name(), action));
    for given in rules.members()? {
        let Some(id) = rule_ids.iter().chain([&ALL_RULES]).find(|id| **id == given.key) else {
            return Err(format!("{given} is not a rule; the rules are {}, or all", rule_ids.join(", ")));
        };
        match given.value {
            Json::Null => {}
            Json::Flag(false) => {
                return Err(
                    given.refuse("deny, warn or ignore") + "; YAML reads off as false, so write ignore"
                );
            }
            _ => settings.rules.push((id, given.choice(&choices, "deny, warn or ignore")?)),
        }
    }
    Ok(())
}

fn forbidden_rules(settings: &mut Settings, rules: &Setting, rule_ids: &[&'static str]) -> Parsed {
    let takes = "a list of rule IDs such as upgrade-path, or all in it for every rule";
    for given in rules.list(takes)? {
        let name = given.text(takes)?;
        let id = rule_ids.iter().chain([&ALL_RULES]).find(|id| **id == name);
        settings.skip.forbidden_rules.push(id.ok_or_else(|| given.refuse(takes))?);
    }
    Ok(())
}

fn deleting_controllers(settings: &mut Settings, given: &Setting) -> Parsed {
    settings.deleting_controllers = given.names()?.into_iter().map(Into::into).collect();
    Ok(())
}

fn minor(given: &Setting) -> Parsed<Minor> {
    given.version(Minor::parse, A_MINOR)
}

fn skip_annotation(skip: &mut Skip, given: &Setting) -> Parsed {
    let takes = "an annotation key such as example.com/skip, with at most 57 characters after the slash so \
                 that -until fits";
    let key = given.text(takes)?;
    let until = format!("{key}-until");
    // Kubernetes lowers the case of an annotation key before it checks it.
    if ![key, &until].iter().all(|key| is_qualified_name(&key.to_ascii_lowercase())) {
        return Err(given.refuse(takes));
    }
    (skip.annotation, skip.until_annotation) = (key.to_owned().into(), until.into());
    Ok(())
}

fn operator_namespace(releases: &mut Releases, given: &Setting) -> Parsed {
    let takes = "the name of a namespace, or \"\" to turn the lookup off";
    let namespace = given.text(takes)?;
    if !namespace.is_empty() && !is_dns_subdomain(namespace) {
        return Err(given.refuse(takes));
    }
    releases.operator_namespace = namespace.to_owned().into();
    Ok(())
}

fn images(releases: &mut Releases, given: &Setting) -> Parsed {
    let Json::Images(unread) = given.value else { return Err(given.refuse("a map")) };
    releases.images = Images::new(unread.clone());
    Ok(())
}

fn registries(releases: &mut Releases, registries: &Setting) -> Parsed {
    let takes = "a list of repositories such as quay.io/openshift-release-dev, with no scheme or digest";
    for given in registries.list(takes)? {
        let repository = given.text(takes)?.trim_end_matches('/');
        if repository.is_empty() || repository.contains("://") || repository.contains(['@', ' ']) {
            return Err(given.refuse(takes));
        }
        releases.registries.push(repository.to_owned());
    }
    Ok(())
}

fn gated_minors(minors: &Setting) -> Parsed<GatedMinors> {
    let takes = "a list of OpenShift minors such as \"4.16\", or \"*\" in it for every minor";
    let (mut listed, mut every) = (Vec::new(), false);
    for given in minors.list(takes)? {
        match given.value {
            Json::Text(text) if text == "*" => every = true,
            // Rancher's form cannot save an empty list.
            Json::Text(text) if text == "none" => {}
            _ => listed.push(given.version(Minor::parse, takes)?),
        }
    }
    Ok(if every { GatedMinors::Every } else { GatedMinors::Listed(listed) })
}

fn service_account(settings: &mut Settings, given: &Setting) -> Parsed {
    let takes = "a service account's username, such as system:serviceaccount:kubewarden:policy-server";
    let username = given.text(takes)?;
    let parts = username.strip_prefix("system:serviceaccount:").and_then(|rest| rest.split_once(':'));
    if !parts.is_some_and(|(namespace, name)| is_dns_subdomain(namespace) && is_dns_subdomain(name)) {
        return Err(given.refuse(takes));
    }
    settings.service_account = username.to_owned().into();
    Ok(())
}
