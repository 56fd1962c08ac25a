//! Holds the documentation to the code.

use std::fs;

use cluster_lifecycle_engine::judge::RULES;
use cluster_lifecycle_engine::model::Settings;
use serde_json::json;
use testbed::cases::tags;
use testbed::examples::Example;
use testbed::files::{in_project, parse_documents};
use testbed::wapc::policy;

#[test]
fn each_example_breaks_its_rule_alone_and_its_fix_is_accepted() {
    for rule in RULES {
        let settings = json!({"rules": {rule.id: "deny"}});
        let answer = |example: Example| {
            policy().validate(&example.request(), &settings, &example.world()).unwrap().answer
        };
        let [bad, fix] = Example::of(rule).unwrap().map(answer);
        assert_eq!((tags(bad.denial()), bad.warnings()), (vec![rule.id], &[][..]), "{bad:?}");
        assert!(fix.accepted && fix.warnings().is_empty(), "{}: {fix:?}", rule.id);
    }
}

#[test]
fn each_rule_has_the_usual_headings() {
    for rule in RULES {
        let description = rule.description();
        let headings: Vec<_> = description.lines().filter_map(|line| line.strip_prefix("## ")).collect();
        assert_eq!(
            headings,
            ["What it checks", "Why", "Example", "Fix", "Settings", "Upstream"],
            "{}",
            rule.id
        );
    }
}

#[test]
fn a_rule_names_only_settings_that_exist() {
    for rule in RULES {
        let description = rule.description();
        let section = description.split("## ").find(|section| section.starts_with("Settings")).unwrap();
        for name in section.split('`').skip(1).step_by(2).filter(|name| name.contains('.')) {
            assert!(Settings::paths().contains(&name.to_owned()), "{} names {name}", rule.id);
        }
    }
}

#[test]
fn generated_files_are_current() {
    let stale = testbed::generated::stale().unwrap();
    assert!(stale.is_empty(), "run `make generate`: {stale:#?}");
}

#[test]
fn the_settings_page_shows_the_defaults_and_every_setting() {
    let page = fs::read_to_string(in_project("docs/settings.md")).unwrap();
    let defaults = page.split("```").nth(1).unwrap().trim_start_matches("yaml");
    assert_eq!(
        cluster_lifecycle_engine::settings::parse(&parse_documents(defaults).unwrap()[0]),
        Ok(Settings::default())
    );
    for path in Settings::paths() {
        assert!(page.contains(&format!("| `{path}` |")), "docs/settings.md lacks {path}");
    }
}
