//! The hook, under the real pre-commit. A stand-in for cargo spares the test a release build.

use std::fs;

use serde_json::json;
use testbed::files::in_project;

use crate::sandbox::{CHECKER, Sandbox, cluster};

/// Installs `~/checker` under its last argument, and keeps a log.
const CARGO: &str = r#"#!/bin/sh
echo "$*" >>~/cargo.log
for root; do :; done
mkdir -p "$root/bin" && cp ~/checker "$root/bin/cluster-lifecycle-check"
"#;

#[test]
fn the_hook_builds_the_checker_once_and_judges_what_is_staged() {
    needs!("git", "pre-commit");
    let sandbox = Sandbox::new();
    sandbox.write("checker", CHECKER);
    sandbox.write("bin/cargo", CARGO);
    for name in [".pre-commit-hooks.yaml", "scripts/pre-commit.sh"] {
        let copy = sandbox.path("hooks").join(name);
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(in_project(name), copy).unwrap();
    }
    let hooks = json!([{"id": "cluster-lifecycle-check", "args": ["--base", "HEAD"]}]);
    let config = json!({"repos": [{"repo": sandbox.path("hooks"), "rev": sandbox.commit("hooks", &[]), "hooks": hooks}]});
    sandbox.commit(
        "fleet",
        &[(".pre-commit-config.yaml", &config.to_string()), ("prod.yaml", &cluster("prod", "4.18.5"))],
    );

    for (version, code, said) in [("4.20.1", 1, "upgrade-path"), ("4.18.6", 0, "Passed")] {
        sandbox.write("fleet/prod.yaml", &cluster("prod", version));
        sandbox.git("fleet", "add --all");
        let output = sandbox.command("fleet", "pre-commit").arg("run").output().unwrap();
        assert!(
            output.status.code() == Some(code) && String::from_utf8_lossy(&output.stdout).contains(said),
            "{output:?}"
        );
    }
    let builds = fs::read_to_string(sandbox.path("cargo.log")).unwrap();
    assert!(builds.lines().count() == 1 && builds.contains("--locked --path cli"), "{builds}");
}
