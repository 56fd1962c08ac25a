//! The hook, under the real pre-commit. A stand-in for cargo spares the test a release build.

use std::fs;

use serde_json::json;
use testbed::files::in_project;
use testbed::folder::Folder;

use crate::fixtures::{CHECKER, cluster};

/// Installs `~/checker` under its last argument, and keeps a log.
const CARGO: &str = r#"#!/bin/sh
echo "$*" >>~/cargo.log
for root; do :; done
mkdir -p "$root/bin" && cp ~/checker "$root/bin/cluster-lifecycle-check"
"#;

#[needs::test("git", "pre-commit")]
fn the_hook_builds_the_checker_once_and_judges_what_is_staged() {
    let sandbox = Folder::new();
    sandbox.write("checker", CHECKER);
    sandbox.write("bin/cargo", CARGO);
    for name in [".pre-commit-hooks.yaml", "scripts/pre-commit.sh"] {
        sandbox.write(&format!("hooks/{name}"), fs::read(in_project(name)).unwrap());
    }
    let hooks = json!([{"id": "cluster-lifecycle-check"}, {"id": "cluster-lifecycle-check", "args": ["--base", "HEAD"]}]);
    let config =
        json!({"repos": [{"repo": sandbox.path("hooks"), "rev": sandbox.commit("hooks"), "hooks": hooks}]});
    sandbox.write("fleet/.pre-commit-config.yaml", config.to_string());
    sandbox.write("fleet/prod.yaml", cluster("prod", "4.18.5"));
    sandbox.commit("fleet");

    for (version, code, said) in [("4.20.1", 1, "[upgrade-path]"), ("4.18.6", 0, "Passed")] {
        sandbox.write("fleet/prod.yaml", cluster("prod", version));
        sandbox.git("-C fleet add --all");
        let output =
            sandbox.command("pre-commit").current_dir(sandbox.path("fleet")).arg("run").output().unwrap();
        assert!(
            output.status.code() == Some(code)
                && String::from_utf8_lossy(&output.stdout).matches(said).count() == 2,
            "{output:?}"
        );
    }
    let builds = sandbox.read("cargo.log");
    assert!(builds.lines().count() == 1 && builds.contains("--locked --path cli"), "{builds}");
}
