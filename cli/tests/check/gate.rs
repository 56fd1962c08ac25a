//! A change may not loosen the gate that judges it.

use crate::history::{committed, verdicts};
use crate::project::{CLEAN, cluster};

const CHECK: &str = "--base HEAD --settings settings.yaml fleet";
const DENIED: [&str; 1] = ["deny upgrade-path prod"];
const LOOSE: &str = "rules: {upgrade-path: ignore}";

#[needs::test("git")]
fn tracked_settings_are_taken_from_the_base() {
    let project = committed(&[("fleet/a.yaml", cluster("4.18.5")), ("settings.yaml", "{}".into())]);
    project.write("fleet/a.yaml", cluster("4.20.1"));
    assert_eq!(project.check(CHECK).stderr.lines().filter(|note| note.contains("settings.yaml")).count(), 0);
    project.write("settings.yaml", LOOSE);
    assert_eq!(verdicts(&project, CHECK), DENIED);
    assert!(
        project.json(CHECK).json()["notes"][0]
            .as_str()
            .unwrap()
            .starts_with("the change edits settings.yaml")
    );
    project.write("settings.yaml", "rule: {}");
    project.check(CHECK).assert_refused("settings.yaml: rule is not a setting");
}

#[needs::test("git")]
fn settings_that_the_change_adds_do_not_count_but_those_outside_git_do() {
    let project = committed(&[("fleet/a.yaml", cluster("4.18.5"))]);
    project.write("fleet/a.yaml", cluster("4.20.1"));
    project.write("settings.yaml", LOOSE);
    assert_eq!(verdicts(&project, CHECK), CLEAN);
    project.git("add settings.yaml");
    assert_eq!(verdicts(&project, CHECK), DENIED);
}

#[needs::test("git")]
fn a_waiver_stands_out_in_the_change_that_adds_or_extends_it() {
    let waived = |version, until| {
        let annotations = format!(
            "cluster-lifecycle-policy/skip: upgrade-path, cluster-lifecycle-policy/skip-until: '{until}'"
        );
        cluster(version).replace("prod}", &format!("prod, annotations: {{{annotations}}}}}"))
    };
    let project = committed(&[("fleet/a.yaml", cluster("4.18.5"))]);
    project.write("fleet/a.yaml", waived("4.18.5", "2999-01-01"));
    assert_eq!(verdicts(&project, "--base HEAD fleet"), ["warn skip prod"]);
    project.commit();
    project.write("fleet/a.yaml", waived("4.20.1", "2999-01-01"));
    assert_eq!(verdicts(&project, "--base HEAD fleet"), ["skipped upgrade-path prod"]);
    project.write("fleet/a.yaml", waived("4.20.1", "2999-12-31"));
    assert_eq!(verdicts(&project, "--base HEAD fleet"), ["warn skip prod", "skipped upgrade-path prod"]);
}

#[needs::test("git")]
fn the_attributes_and_ignores_of_the_change_do_not_alter_the_base() {
    for (file, content) in [(".gitattributes", "a.yaml working-tree-encoding=UTF-16LE"), (".gitignore", "*")]
    {
        let project = committed(&[("fleet/a.yaml", cluster("4.18.5"))]);
        project.remove("fleet/a.yaml");
        project.write("fleet/b.yaml", cluster("4.20.1"));
        project.git("add --all");
        project.write(&format!("fleet/{file}"), content);
        assert_eq!(verdicts(&project, "--base HEAD fleet"), DENIED, "{file}");
    }
}
