//! A temporary folder to run the command in.

use std::io::Write;
use std::ops::Deref;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use testbed::folder::Folder;

pub const SUPPORTED: &str = "apiVersion: v1
kind: ConfigMap
metadata: {name: supported-versions, namespace: hypershift}
data:
  supported-versions: '{\"versions\": [\"4.21\", \"4.14\"]}'
";

/// Denied by `dedicated-host`, on line 6.
pub const BAD_MACHINE: &str = "apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSMachine
metadata:
  name: web
spec:
  hostID: h-0a1b2c3d4e5f60718
";

/// Its image is on line 6.
pub fn cluster(version: &str) -> String {
    format!(
        "apiVersion: hypershift.openshift.io/v1beta1\nkind: HostedCluster\nmetadata: {{name: prod}}\n\
         spec:\n  release:\n    image: example.com/ocp:{version}\n"
    )
}

pub fn pool(version: &str) -> String {
    cluster(version).replace("HostedCluster", "NodePool").replace("prod", "workers") + "  clusterName: prod\n"
}

pub fn pair(version: &str) -> String {
    cluster(version) + "---\n" + &pool(version)
}

pub const NO_SCHEMAS: &str = "note: schemas were not checked; pass the CRDs with --crds\n";
pub const CLEAN: [&str; 0] = [];

pub struct Project(Folder);

impl Deref for Project {
    type Target = Folder;

    fn deref(&self) -> &Folder {
        &self.0
    }
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn empty() -> Self {
        Self(Folder::new())
    }

    pub fn with(files: &[(&str, impl AsRef<[u8]>)]) -> Self {
        Self(Folder::with(files))
    }

    /// A repository with these files in its one commit, on `main`.
    pub fn committed(files: &[(&str, impl AsRef<[u8]>)]) -> Self {
        let project = Self::with(files);
        project.commit();
        project
    }

    pub fn commit(&self) {
        self.0.commit(".");
    }

    /// The arguments are split at spaces.
    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = self.0.command(program);
        command.args(arguments.split_whitespace());
        command
    }

    pub fn checker(&self, arguments: &str) -> Command {
        self.command(env!("CARGO_BIN_EXE_cluster-lifecycle-check"), arguments)
    }

    pub fn check(&self, arguments: &str) -> Run {
        self.pipe("", arguments)
    }

    pub fn pipe(&self, input: &str, arguments: &str) -> Run {
        let mut child = self
            .checker(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }

    pub fn json(&self, arguments: &str) -> Run {
        self.check(&format!("--format json {arguments}"))
    }

    /// Each denial as `rule file:line`.
    #[track_caller]
    pub fn denials(&self, arguments: &str) -> Vec<String> {
        self.json(arguments).denials()
    }

    /// Each finding as `severity rule name`.
    #[track_caller]
    pub fn verdicts(&self, arguments: &str) -> Vec<String> {
        let run = self.json(arguments);
        let verdicts = run.fields(&["severity", "rule", "name"]);
        assert_eq!(
            run.code,
            i32::from(verdicts.iter().any(|verdict| verdict.starts_with("deny "))),
            "{run:?}"
        );
        verdicts
    }
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn denials(&self) -> Vec<String> {
        let findings = self.fields(&["severity", "rule", "file", "line"]);
        let place = |denial: &str| denial.rsplit_once(' ').map(|(file, line)| format!("{file}:{line}"));
        let denials: Vec<_> =
            findings.iter().filter_map(|finding| place(finding.strip_prefix("deny ")?)).collect();
        assert_eq!(self.code, i32::from(!denials.is_empty()), "{self:?}");
        denials
    }

    /// Each as `file: reason`.
    pub fn not_checked(&self) -> Vec<String> {
        let line =
            |gap: &Value| format!("{}: {}", gap["file"].as_str().unwrap(), gap["reason"].as_str().unwrap());
        self.json()["notChecked"].as_array().unwrap().iter().map(line).collect()
    }

    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert!(self.code == 2 && self.stderr.contains(cause), "expected {cause:?}: {self:?}");
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    /// These fields of each finding, separated by spaces.
    pub fn fields(&self, keys: &[&str]) -> Vec<String> {
        let field = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let line =
            |finding: &Value| keys.iter().map(|key| field(&finding[key])).collect::<Vec<_>>().join(" ");
        self.json()["findings"].as_array().unwrap().iter().map(line).collect()
    }
}
