//! A temporary folder to run the command in.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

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

pub struct Project(pub TempDir);

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn with<T: AsRef<[u8]>>(files: &[(&str, T)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, content)| project.write(name, content));
        project
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(self.0.path());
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
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// Each finding as `severity rule name`.
    #[track_caller]
    pub fn verdicts(&self, arguments: &str) -> Vec<String> {
        let run = self.check(&format!("--format json {arguments}"));
        let verdicts = run.fields(&["severity", "rule", "name"]);
        assert_eq!(
            run.code,
            i32::from(verdicts.iter().any(|verdict| verdict.starts_with("deny "))),
            "{run:?}"
        );
        verdicts
    }
}

impl Run {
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
