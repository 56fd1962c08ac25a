//! `action.yml` and its script.

use testbed::folder::Folder;

use crate::fixtures::cluster;
use crate::runner::{Job, RELEASE, binaries, check_out, publish, run_action};

const INTO_MAIN: [(&str, &str); 2] = [("GITHUB_EVENT_NAME", "pull_request"), ("GITHUB_BASE_REF", "main")];

/// A branch moves `prod` from 4.18.5, and meanwhile main takes `stage` up two minors.
struct PullRequest {
    sandbox: Folder,
    fork: String,
    head: String,
    main: String,
    merge: String,
}

impl PullRequest {
    fn to(version: &str) -> Self {
        let sandbox = Folder::new();
        publish(&sandbox, RELEASE);
        let commit = |name: &str, version| {
            sandbox.write(&format!("origin/fleet/{name}.yaml"), cluster(name, version));
            sandbox.commit("origin")
        };
        commit("stage", "4.18.5");
        let fork = commit("prod", "4.18.5");
        sandbox.git("-C origin checkout -b change");
        let head = commit("prod", version);
        sandbox.git("-C origin checkout main");
        let main = commit("stage", "4.20.1");
        sandbox.git("-C origin checkout -b merge");
        sandbox.git("-C origin merge --no-edit change");
        let merge = sandbox.git("-C origin rev-parse HEAD");
        Self { sandbox, fork, head, main, merge }
    }

    /// On GitHub's own merge of it, as a workflow gets by default.
    fn checked_out(self) -> Folder {
        check_out(&self.sandbox, &self.merge);
        self.sandbox
    }
}

#[track_caller]
fn assert_denies_only_prod(job: &Job) {
    let denials: Vec<_> = job.errors().into_iter().filter(|line| line.contains("file=")).collect();
    assert!(job.code == 1 && denials.len() == 1, "{job:#?}");
    assert!(denials[0].starts_with("::error file=fleet/prod.yaml,line=6,title=upgrade-path::"), "{job:#?}");
}

#[track_caller]
fn assert_refused(job: &Job, cause: &str) {
    assert!(job.code == 2 && job.commands().len() == 1 && job.errors()[0].contains(cause), "{job:#?}");
}

#[needs::test("git", "curl", "sha256sum")]
fn a_bad_change_in_a_shallow_checkout_is_annotated_and_summarised() {
    let request = PullRequest::to("4.20.1");
    let main = request.main.clone();
    let job = run_action(&request.checked_out(), &INTO_MAIN);
    assert_denies_only_prod(&job);
    assert!(job.summary.starts_with("### cluster-lifecycle-check: failed\n"), "{job:#?}");
    assert!(job.summary.contains(&main) && job.summary.contains("upgrade-path"), "{job:#?}");
}

#[needs::test("git", "curl", "sha256sum")]
fn a_good_change_passes() {
    let job = run_action(&PullRequest::to("4.18.6").checked_out(), &INTO_MAIN);
    assert!(job.code == 0 && job.errors().is_empty() && job.summary.contains(": passed\n"), "{job:#?}");
}

#[needs::test("git", "curl", "sha256sum")]
fn a_checkout_of_the_branch_is_compared_with_where_it_began() {
    let request = PullRequest::to("4.20.1");
    check_out(&request.sandbox, &request.head);
    let job = run_action(&request.sandbox, &INTO_MAIN);
    assert_denies_only_prod(&job);
    assert!(job.summary.contains(&request.fork), "{job:#?}");
}

#[needs::test("git", "curl", "sha256sum")]
fn a_shallow_checkout_gets_the_history_that_shows_a_downgrade_to_be_no_revert() {
    assert_denies_only_prod(&run_action(&PullRequest::to("4.16.5").checked_out(), &INTO_MAIN));
}

#[needs::test("git", "curl", "sha256sum")]
fn a_base_that_is_at_hand_serves_when_the_history_cannot_be_fetched() {
    let sandbox = PullRequest::to("4.20.1").checked_out();
    sandbox.git("-C work fetch --depth=2 origin merge");
    sandbox.git("-C work remote remove origin");
    let job = run_action(&sandbox, &[("inputs.base", "HEAD^")]);
    assert_denies_only_prod(&job);
    assert!(job.commands()[0].contains("cannot fetch the history"), "{job:#?}");
}

#[needs::test("git", "curl", "sha256sum")]
fn a_full_clone_needs_no_access_to_its_origin_and_a_shallow_one_says_so() {
    let full = PullRequest::to("4.20.1").sandbox;
    full.git("clone origin work");
    let shallow = PullRequest::to("4.20.1").checked_out();
    for sandbox in [&full, &shallow] {
        std::fs::remove_dir_all(sandbox.path("origin")).unwrap();
    }
    assert_denies_only_prod(&run_action(&full, &INTO_MAIN));
    assert_refused(&run_action(&shallow, &INTO_MAIN), "fetch-depth: 0");
}

#[needs::test("git", "curl", "sha256sum")]
fn a_push_a_merge_queue_or_the_input_names_the_base() {
    for key in ["github.event.before", "github.event.merge_group.base_sha", "inputs.base"] {
        let request = PullRequest::to("4.20.1");
        let base = if key == "inputs.base" { "origin/main".into() } else { request.main.clone() };
        assert_denies_only_prod(&run_action(&request.checked_out(), &[(key, &base)]));
    }
}

#[needs::test("git", "curl", "sha256sum")]
fn the_first_push_of_a_branch_is_compared_with_the_default_branch() {
    let zeros = "0".repeat(40);
    let first_push = [("github.event.before", &*zeros), ("github.event.repository.default_branch", "main")];
    let PullRequest { sandbox, head, .. } = PullRequest::to("4.20.1");
    check_out(&sandbox, &head);
    assert_denies_only_prod(&run_action(&sandbox, &first_push));

    let PullRequest { sandbox, main, .. } = PullRequest::to("4.20.1");
    check_out(&sandbox, &main);
    let job = run_action(&sandbox, &first_push);
    assert!(job.code == 0 && job.summary.contains("There is no base"), "{job:#?}");
}

#[needs::test("git", "curl", "sha256sum")]
fn a_checkout_that_lacks_the_change_is_no_pass() {
    let PullRequest { sandbox, main, .. } = PullRequest::to("4.20.1");
    check_out(&sandbox, &main);
    let event =
        [("GITHUB_EVENT_NAME", "pull_request_target"), ("GITHUB_BASE_REF", "main"), ("GITHUB_SHA", &main)];
    assert_refused(&run_action(&sandbox, &event), "run on pull_request");
}

#[needs::test("git", "curl", "sha256sum")]
fn a_binary_that_is_not_the_released_one_never_runs() {
    let sandbox = PullRequest::to("4.18.6").checked_out();
    for name in binaries() {
        sandbox.write(&format!("{RELEASE}/{name}"), "#!/bin/sh\ntouch ran\n");
    }
    assert_refused(&run_action(&sandbox, &INTO_MAIN), "has the checksum");
    sandbox.write(&format!("{RELEASE}/checksums.txt"), "");
    assert_refused(&run_action(&sandbox, &INTO_MAIN), "does not list");
    assert!(!sandbox.path("work/ran").exists());
}

#[needs::test("git", "curl", "sha256sum")]
fn another_release_can_be_named_and_pinned() {
    let sandbox = PullRequest::to("4.18.6").checked_out();
    assert_refused(&run_action(&sandbox, &[("inputs.version", "9.9.9")]), "download/v9.9.9/checksums.txt");
    let checksum = publish(&sandbox, "mirror");
    let mirror = format!("file://{}/", sandbox.path("mirror").display());
    let pinned = |checksum: &str| {
        run_action(
            &sandbox,
            &[("inputs.version", "9.9.9"), ("inputs.release-url", &mirror), ("inputs.sha256", checksum)],
        )
    };
    assert_eq!(pinned(&checksum).code, 0);
    assert_refused(&pinned(&"0".repeat(64)), "has the checksum");
}

#[needs::test("git", "curl", "sha256sum")]
fn inputs_reach_the_checker() {
    let sandbox = PullRequest::to("4.20.1").checked_out();
    sandbox.write("work/my settings.yaml", "rules: {upgrade-path: warn}");
    let run = |inputs: &[_]| run_action(&sandbox, &[&INTO_MAIN, inputs].concat());
    assert_denies_only_prod(&run(&[("inputs.paths", "fleet/stage.yaml\n\nfleet/p*.yaml\n")]));
    let settings = ("inputs.settings", "my settings.yaml");
    for (inputs, code) in [
        (&[("inputs.paths", "fleet/stage.yaml")][..], 0),
        (&[("inputs.paths", "fleet/missing*")], 2),
        (&[("inputs.working-directory", "fleet"), ("inputs.paths", "prod.yaml")], 1),
        (&[("inputs.args", "--exclude\nprod.yaml")], 0),
        (&[settings], 0),
        // The fleet lacks the operator's ConfigMap.
        (&[settings, ("inputs.strict", "true")], 1),
    ] {
        let job = run(inputs);
        assert_eq!(job.code, code, "{inputs:?}: {job:#?}");
    }
}

#[needs::test("git", "curl", "sha256sum")]
fn an_input_stays_text() {
    let sandbox = PullRequest::to("4.18.6").checked_out();
    let text = "$(touch ran) `touch ran`; touch ran\n::notice::forged";
    for input in ["paths", "base", "settings", "strict", "args", "working-directory", "version", "sha256"] {
        let job = run_action(&sandbox, &[(&format!("inputs.{input}"), text)]);
        assert!(job.code == 2 && !job.commands().contains(&"::notice::forged"), "{input}: {job:#?}");
        assert!(!sandbox.path("work/ran").exists(), "{input}");
    }
    assert_refused(&run_action(&sandbox, &[("inputs.base", "main:other")]), "takes a branch, tag or commit");
}

#[needs::test("git", "curl", "sha256sum")]
fn a_file_name_stays_text_in_the_log_and_the_summary() {
    let sandbox = PullRequest::to("4.18.6").checked_out();
    sandbox
        .write("work/::notice::forged ``` <img>.yaml", cluster("old", "4.1.0").replace("spec:", "spec: ["));
    let job = run_action(&sandbox, &INTO_MAIN);
    assert!(job.commands().iter().all(|line| !line.starts_with("::notice::forged")), "{job:#?}");
    assert!(
        job.summary.contains("forged") && !job.summary.contains("<img>") && !job.summary.contains("```"),
        "{job:#?}"
    );
}
