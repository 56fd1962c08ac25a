//! A Git repository for `--write` to work in, and manifests as people write them.

use std::ops::Deref;
use std::process::Command;
use std::time::{SystemTime, UNIX_EPOCH};

use testbed::folder::Folder;
use testbed::programs::run;

use crate::site::{PLAIN, PLANNER, Run, graph, image};

pub const CHECKER: &str = env!("CARGO_BIN_EXE_cluster-lifecycle-check");
/// The arguments that write the next step to 4.20 at once.
pub const NOW: &str = "--to 4.20 --soak 0s";

pub fn cluster(name: &str, version: &str) -> String {
    head("HostedCluster", name) + &format!("spec:\n  release:\n    image: {}\n", image(version))
}

pub fn pool(cluster: &str, name: &str, version: &str) -> String {
    head("NodePool", name)
        + &format!("spec:\n  clusterName: {cluster}\n  release:\n    image: {}\n", image(version))
}

fn head(kind: &str, name: &str) -> String {
    format!("apiVersion: hypershift.openshift.io/v1beta1\nkind: {kind}\nmetadata:\n  name: {name}\n")
}

/// A cluster and its pool `<name>-a`.
pub fn pair(name: &str, version: &str) -> String {
    cluster(name, version) + "---\n" + &pool(name, &format!("{name}-a"), version)
}

pub fn rosa(version: &str) -> String {
    format!(
        "apiVersion: controlplane.cluster.x-k8s.io/v1beta2\nkind: ROSAControlPlane\nmetadata:\n  name: shop\n\
         spec:\n  version: {version} # by hand\n  region: us-east-2\n"
    )
}

pub struct Repository(Folder);

impl Deref for Repository {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.0
    }
}

impl Repository {
    /// The files were committed a hundred hours ago, with `graph.json`.
    pub fn new(files: &[(&str, impl AsRef<[u8]>)]) -> Self {
        let repository = Self(Folder::with(files));
        repository.write("graph.json", graph(PLAIN).to_string());
        repository.git("init --initial-branch=main");
        repository.commit_hours_ago(100);
        repository
    }

    pub fn commit_hours_ago(&self, hours: u64) {
        self.git("add --all");
        self.git_hours_ago(hours, "commit --allow-empty --message=change");
    }

    pub fn git_hours_ago(&self, hours: u64, arguments: &str) {
        let time = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs() - hours * 3600;
        let mut git = self.command("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]).args(arguments.split(' '));
        run(git.env("GIT_COMMITTER_DATE", format!("@{time} +0000"))).unwrap();
    }

    pub fn edit(&self, name: &str, from: &str, to: &str) {
        assert!(self.read(name).contains(from), "{name} has no {from}");
        self.write(name, self.read(name).replace(from, to));
    }

    pub fn planner(&self, arguments: &str) -> Command {
        let mut planner = self.command(PLANNER);
        planner.args(["--graph", "graph.json"]).args(arguments.split_whitespace());
        planner
    }

    pub fn step(&self, arguments: &str) -> Run {
        Run::of(&mut self.planner(&format!("--write {arguments}")))
    }

    /// The files that differ from the last commit.
    pub fn changed(&self) -> String {
        let status = self.git("status --porcelain");
        status.lines().filter_map(|line| line.split_whitespace().last()).collect::<Vec<_>>().join(" ")
    }

    /// Writes and commits until nothing changes, and gives the number of waves. The checker must pass each.
    #[track_caller]
    pub fn carry_out(&self, arguments: &str) -> usize {
        let is_last = |_: &usize| {
            let run = self.step(arguments);
            assert_eq!(run.code, 0, "{run:#?}");
            let checked = Run::of(self.command(CHECKER).args(["--base=HEAD", "."]));
            assert_eq!(checked.code, 0, "{checked:#?}");
            let is_last = self.changed().is_empty();
            self.commit_hours_ago(0);
            is_last
        };
        (0..10).find(is_last).expect("it never stops writing")
    }

    /// Holds a run to its exit code and its words, and to having changed no file.
    #[track_caller]
    pub fn assert_writes_nothing(&self, arguments: &str, code: i32, words: &str) {
        let before = self.git("diff");
        let run = self.step(arguments);
        assert!(run.code == code && (run.stdout.clone() + &run.stderr).contains(words), "{words}: {run:#?}");
        assert_eq!(self.git("diff"), before);
    }
}
