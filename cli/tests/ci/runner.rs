//! As much of GitHub as the action needs: a release, a checkout, and the step of `action.yml`.

use std::collections::BTreeMap;

use serde_json::Value;
use testbed::files::{in_project, read_document};
use testbed::folder::Folder;
use testbed::objects::text;
use testbed::programs::run;

use crate::fixtures::CHECKER;

pub const RELEASE: &str = concat!("acme/policy/releases/download/v", env!("CARGO_PKG_VERSION"));

#[derive(Debug)]
pub struct Job {
    pub code: i32,
    pub log: String,
    pub summary: String,
}

impl Job {
    /// The lines that the runner would obey, leaving out those that only stop and resume its listening.
    pub fn commands(&self) -> Vec<&str> {
        let (mut lines, mut commands) = (self.log.lines(), Vec::new());
        while let Some(line) = lines.next() {
            if let Some(token) = line.strip_prefix("::stop-commands::") {
                lines.find(|line| *line == format!("::{token}::")).expect("commands are resumed");
            } else if line.trim_start().starts_with("::") || line.contains("##[") {
                commands.push(line);
            }
        }
        commands
    }

    pub fn errors(&self) -> Vec<&str> {
        self.commands().into_iter().filter(|line| line.starts_with("::error ")).collect()
    }
}

/// The checker's binaries, by the names that the release workflow gives them.
pub fn binaries() -> Vec<String> {
    let workflow = read_document(&in_project(".github/workflows/release.yml")).unwrap();
    let builds = workflow.pointer("/jobs/commands/strategy/matrix/include").unwrap().as_array().unwrap();
    let name = |build: &Value| {
        format!("cluster-lifecycle-check-{}{}", text(&build["target"]), text(&build["suffix"]))
    };
    builds.iter().map(name).collect()
}

/// Gives the checksum of every binary.
pub fn publish(sandbox: &Folder, folder: &str) -> String {
    for name in binaries() {
        sandbox.write(&format!("{folder}/{name}"), CHECKER);
    }
    let checksums =
        run(sandbox.command("sha256sum").current_dir(sandbox.path(folder)).args(binaries())).unwrap();
    sandbox.write(&format!("{folder}/checksums.txt"), &checksums);
    checksums[..64].to_owned()
}

/// Checks a commit of `origin` out to `work` as actions/checkout does by default: alone, with no history.
pub fn check_out(sandbox: &Folder, commit: &str) {
    sandbox.git("init work");
    sandbox.git(&format!("-C work remote add origin file://{}", sandbox.path("origin").display()));
    sandbox.git(&format!("-C work fetch --no-tags --depth=1 origin {commit}"));
    sandbox.git("-C work checkout --detach FETCH_HEAD");
}

/// Runs the action in `work`. A key is an expression, such as `inputs.base`, or one of the runner's variables.
pub fn run_action(sandbox: &Folder, given: &[(&str, &str)]) -> Job {
    let action = read_document(&in_project("action.yml")).unwrap();
    let [step] = &action["runs"]["steps"].as_array().unwrap()[..] else { panic!("the action has one step") };
    assert!(!text(&step["run"]).contains("${{"), "an expression in the command would be shell text");

    let inputs = action["inputs"].as_object().unwrap();
    let mut context: BTreeMap<_, _> =
        inputs.iter().map(|(name, input)| (format!("inputs.{name}"), text(&input["default"]))).collect();
    context.insert("github.action_repository".into(), "acme/policy");
    context.extend(given.iter().map(|(key, value)| (key.to_string(), *value)));
    let evaluate = |(name, value): (_, &Value)| {
        let expression = text(value).trim_start_matches("${{ ").trim_end_matches(" }}");
        (name, context.get(expression).copied().unwrap_or_default())
    };

    sandbox.write("summary.md", "");
    let output = sandbox
        .command("bash")
        .current_dir(sandbox.path("work"))
        .args(["-c", text(&step["run"])])
        .env("GITHUB_ACTION_PATH", in_project(""))
        .env("GITHUB_SERVER_URL", format!("file://{}", sandbox.path("").display()))
        .env("GITHUB_STEP_SUMMARY", sandbox.path("summary.md"))
        .env("RUNNER_TEMP", sandbox.path(""))
        .envs(given.iter().copied().filter(|(key, _)| key.starts_with("GITHUB_")))
        .envs(step["env"].as_object().unwrap().iter().map(evaluate))
        .output()
        .unwrap();
    Job {
        code: output.status.code().unwrap(),
        log: String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        summary: sandbox.read("summary.md"),
    }
}
