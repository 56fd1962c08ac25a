//! Reads the whole of the settings, against the catalogue of rules. An error is one line, fit to show.

use serde_json::Value;

use crate::judge::rule_ids;
use crate::model::Settings;
use crate::response::one_line;

pub fn parse(json: &Value) -> Result<Settings, String> {
    parse_text(&json.to_string())
}

pub fn parse_text(json: &str) -> Result<Settings, String> {
    let read = || {
        let json =
            serde_json::from_str(json).map_err(|error| format!("the settings cannot be read: {error}"))?;
        let settings = Settings::read(&json, &rule_ids().collect::<Vec<_>>())?;
        settings.releases.images.validate().map(|()| settings)
    };
    read().map_err(|message| one_line(&message))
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
            json!({"skip": {"maxDays": "30d"}}),
            json!({"skip": {"forbiddenRules": ["upgrade-paths"]}}),
            json!({"releases": {"minimum": 4.2}}),
            json!({"releases": {"minimum": "5.1", "maximum": "4.23"}}),
            json!({"releases": {"operatorNamespace": "../a"}}),
            json!({"releases": {"images": {"a:b": "4.18"}}}),
            json!({"releases": {"registries": ["https://quay.io"]}}),
            json!({"versionGate": {"minors": ["*", "next"]}}),
        ];
        expect![[r#"
            settings takes a map, not a list
            onUnverifed is not a setting; the keys there are rules, onUnverified, skip, releases, pools, versionGate, deletionGuard, lookups
            skip.users is not a setting; the keys there are rules, onUnverified, skip, releases, pools, versionGate, deletionGuard, lookups
            pools.maxMinorsBehind takes a map, not 2
            pools.maxMinorsBehind.aws is not a setting; the keys there are hypershift, rosa, clusterApi
            pools.maxMinorsBehind.rosa takes a whole number of minors, 0 or more, not -1
            rules.version-gate takes deny, warn or ignore, not false; YAML reads off as false, so write ignore
            skip.annotation takes an annotation key such as example.com/skip, with at most 57 characters after the slash so that -until fits, not "a/b/c"
            skip.maxDays takes a whole number of days, 0 or more, not "30d"
            skip.forbiddenRules takes a list of rule IDs such as upgrade-path, or all in it for every rule, not "upgrade-paths"
            releases.minimum takes an OpenShift minor such as "4.16", not 4.2; quote it, since YAML reads 4.20 as the number 4.2
            releases.minimum (5.1) must not be above releases.maximum (4.23)
            releases.operatorNamespace takes the name of a namespace, or "" to turn the lookup off, not "../a"
            releases.images.a:b takes an OpenShift version such as "4.18.5", not "4.18"
            releases.registries takes a list of repositories such as quay.io/openshift-release-dev, with no scheme or digest, not "https://quay.io"
            versionGate.minors takes a list of OpenShift minors such as "4.16", or "*" in it for every minor, not "next"
        "#]].assert_eq(&refusals.map(|json| parse(&json).unwrap_err() + "\n").concat());
    }

    #[test]
    fn a_trailing_slash_on_a_registry_is_dropped() {
        let settings = parse(&json!({"releases": {"registries": ["quay.io/a/"]}})).unwrap();
        assert_eq!(settings.releases.registries, ["quay.io/a"]);
    }
}
