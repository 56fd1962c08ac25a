//! Lists an object's waivers, so that the commands can show them to whoever has to review them.

use std::time::SystemTime;

use super::catalogue::RULES;
use super::waiver::{Waiver, name_of_risk};
use crate::model::settings::ALL_RULES;
use crate::model::{Object, Settings};
use crate::platforms::hypershift::{FORCE_UPGRADE, HostedCluster, SKIP_RELEASE_VALIDATION};
use crate::rules::cluster_upgradeable;

/// One annotation that waives something now. Its text is the user's, and is not yet escaped.
#[derive(Clone, Debug, PartialEq)]
pub struct WaiverInForce {
    pub annotation: String,
    /// Rule IDs, `all`, and risks in the form `upgrade-risk/NAME`.
    pub waives: Vec<String>,
    /// The expiry as it is written, unless the waiver lasts for ever.
    pub until: Option<String>,
}

pub fn waivers_in_force(object: &dyn Object, settings: &Settings, now: SystemTime) -> Vec<WaiverInForce> {
    let (annotations, skip) = (&object.metadata().annotations, &settings.skip);
    let mut waivers = Vec::new();
    let mut add = |annotation: &str, waives: Vec<String>, until| {
        if !waives.is_empty() {
            waivers.push(WaiverInForce { annotation: annotation.to_owned(), waives, until });
        }
    };

    let list = Waiver::on(annotations, skip, now).in_force;
    let all = Some(ALL_RULES).filter(|all| list.names_all && skip.may_waive(all));
    let names = all.into_iter().chain(list.rules).map(str::to_owned);
    let until = annotations.get(&skip.until_annotation).present().cloned();
    add(&skip.annotation, names.chain(list.risks.into_iter().map(name_of_risk)).collect(), until);

    if let Some(cluster) = object.downcast::<HostedCluster>() {
        if skip.honor_hypershift_annotation && annotations.has(SKIP_RELEASE_VALIDATION) {
            let rules =
                RULES.iter().filter(|rule| rule.skipped_by_hypershift_annotation && skip.may_waive(rule.id));
            add(SKIP_RELEASE_VALIDATION, rules.map(|rule| rule.id.to_owned()).collect(), None);
        }
        // HyperShift ignores this annotation once the cluster names another image.
        let forced_image = annotations.get(FORCE_UPGRADE).present();
        if forced_image.is_some() && forced_image == cluster.spec.release.image.present() {
            add(FORCE_UPGRADE, vec![cluster_upgradeable::RULE.id.to_owned()], None);
        }
    }
    waivers
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::model::Resource;

    fn listed(annotations: &Value, settings: &Value) -> Vec<String> {
        let cluster = json!({"metadata": {"annotations": annotations}, "spec": {"release": {"image": "a"}}});
        let settings = crate::settings::parse(settings).unwrap();
        let waivers = waivers_in_force(&*HostedCluster::KIND.read(&cluster), &settings, SystemTime::now());
        let line = |waiver: &WaiverInForce| format!("{} until {:?}", waiver.waives.join(" "), waiver.until);
        waivers.iter().map(line).collect()
    }

    #[test]
    fn only_what_is_honoured_is_listed() {
        let until = |date: Option<&str>| {
            json!({
                "cluster-lifecycle-policy/skip": "Upgrade-Path, nonsense, upgrade-risk/SlowDisk, ALL",
                "cluster-lifecycle-policy/skip-until": date,
            })
        };
        let defaults = json!({});
        assert_eq!(listed(&until(None), &defaults), ["all upgrade-path upgrade-risk/SlowDisk until None"]);
        let forbidding = json!({"skip": {"forbiddenRules": ["upgrade-risk"]}});
        assert_eq!(
            listed(&until(Some("2999-01-31")), &forbidding),
            [r#"all upgrade-path until Some("2999-01-31")"#]
        );
        assert!(listed(&until(Some("2001-01-31")), &defaults).is_empty());
        assert!(listed(&until(None), &json!({"skip": {"maxDays": 30}})).is_empty());
        assert!(listed(&until(None), &json!({"skip": {"forbiddenRules": ["all"]}})).is_empty());
    }

    #[test]
    fn hypershifts_own_annotations_are_listed_while_they_count() {
        assert_eq!(listed(&json!({FORCE_UPGRADE: "a"}), &json!({})), ["cluster-upgradeable until None"]);
        assert!(listed(&json!({FORCE_UPGRADE: "b"}), &json!({})).is_empty());
        let skips = json!({SKIP_RELEASE_VALIDATION: ""});
        assert!(matches!(&listed(&skips, &json!({}))[..], [line] if line.contains("upgrade-path")));
        assert!(listed(&skips, &json!({"skip": {"maxDays": 30}})).is_empty());
    }
}
