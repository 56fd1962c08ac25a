//! `--settings`.

use serde_json::Value;
use testbed::files::{files_in, in_project};

use crate::project::{BAD_MACHINE, Project, cluster};

const DENIED: [&str; 1] = ["deny dedicated-host web"];

#[test]
fn settings_come_bare_or_from_the_deployed_policy() {
    let deployed = include_str!("../../../deploy/aws.yaml")
        .replace("  settings:\n", "  settings:\n    rules: {dedicated-host: warn}\n");
    let project = Project::with(&[
        ("a.yaml", BAD_MACHINE),
        ("deployed", &deployed),
        ("bare", "rules: {dedicated-host: warn}"),
        ("empty", ""),
        ("off", "rules: {dedicated-host: off}"),
        ("strict", "onUnverified: deny"),
        ("cluster", &cluster("4.18.5")),
    ]);
    assert_eq!(project.verdicts("--settings deployed a.yaml"), ["warn dedicated-host web"]);
    assert_eq!(project.verdicts("--settings bare a.yaml"), ["warn dedicated-host web"]);
    assert_eq!(project.verdicts("--settings empty a.yaml"), DENIED);
    assert_eq!(project.verdicts("--settings strict cluster"), ["unverified release-supported prod"]);
    assert_eq!(project.verdicts("--strict cluster"), ["deny release-supported prod"]);
    for (file, cause) in
        [("off", "off: rules.dedicated-host takes"), ("cluster", "neither bare settings nor")]
    {
        project.check(&format!("--settings {file} a.yaml")).assert_refused(cause);
    }
}

#[test]
fn settings_come_from_the_values_of_the_chart() {
    let with = |settings: &str| Project::with(&[("a.yaml", BAD_MACHINE), ("values", settings)]);
    let check = "--settings values a.yaml";
    assert_eq!(
        with("mode: protect\nsettings: {rules: {all: warn}}").verdicts(check),
        ["warn dedicated-host web"]
    );
    assert_eq!(with("settings:").verdicts(check), DENIED);
    assert_eq!(
        with(include_str!("../../../charts/cluster-lifecycle-policy/values.yaml")).verdicts(check),
        DENIED
    );
    let schema = include_str!("../../../charts/cluster-lifecycle-policy/values.schema.json");
    for key in serde_json::from_str::<Value>(schema).unwrap()["properties"].as_object().unwrap().keys() {
        assert_eq!(with(&format!("{key}: {{}}")).verdicts(check), DENIED, "{key}");
    }
    for misspelt in
        ["rule: {all: warn}", "settings: {rule: {all: warn}}", "mode: protect\nrules: {all: warn}"]
    {
        with(misspelt).check(check).assert_refused("rule");
    }
}

#[test]
fn alone_it_checks_the_settings() {
    let project = Project::with(&[("bad", "onUnverifed: deny")]);
    project.check("--settings bad").assert_refused("onUnverifed");
    for deployed in files_in(&in_project("deploy")).unwrap() {
        let run = crate::project::Run::of(project.checker("--settings").arg(deployed));
        assert!(run.code == 0 && run.stdout.contains("the settings are valid"), "{run:?}");
    }
}

#[test]
fn of_several_settings_the_later_wins() {
    let project = Project::with(&[
        ("a.yaml", BAD_MACHINE),
        ("cluster", "settings: {rules: {dedicated-host: warn}}"),
        ("other", "rules: {upgrade-path: warn}"),
        ("ci", "rules: {all: deny}"),
    ]);
    assert_eq!(project.verdicts("--settings cluster --settings other a.yaml"), ["warn dedicated-host web"]);
    assert_eq!(project.verdicts("--settings cluster --settings ci a.yaml"), DENIED);
    assert_eq!(project.verdicts("--settings ci --settings cluster a.yaml"), ["warn dedicated-host web"]);
}
