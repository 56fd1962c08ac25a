//! Runs kubectl against the test's own API server, and checks what it says.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use testbed::cases::tags;
use testbed::objects::without_status;

use crate::crds;

#[derive(Clone)]
pub struct Kubectl {
    program: PathBuf,
    flags: Vec<String>,
    home: PathBuf,
}

#[derive(Debug)]
pub struct Reply {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

impl Kubectl {
    pub fn new(program: &Path, config: &Path, home: &Path) -> Self {
        Self {
            program: program.into(),
            flags: vec![format!("--kubeconfig={}", config.display())],
            home: home.into(),
        }
    }

    /// Acts as another user, who may do all that the administrator may.
    pub fn as_user(&self, username: &str) -> Self {
        let impersonation = [format!("--as={username}"), "--as-group=system:masters".to_owned()];
        Self { flags: [&self.flags[..], &impersonation].concat(), ..self.clone() }
    }

    /// Runs kubectl with the objects on its standard input. A refusal is a reply, and not an error.
    pub fn attempt(&self, arguments: &[&str], objects: &[Value]) -> Result<Reply> {
        let mut command = Command::new(&self.program);
        command.env_clear().env("HOME", &self.home).args(arguments).args(&self.flags);
        let mut process =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        if let Some(mut input) = process.stdin.take() {
            objects.iter().try_for_each(|object| writeln!(input, "{object}"))?;
        }
        let output = process.wait_with_output()?;
        let (stdout, stderr) = (String::from_utf8(output.stdout)?, String::from_utf8(output.stderr)?);
        Ok(Reply { succeeded: output.status.success(), stdout, stderr })
    }

    pub fn run(&self, arguments: &[&str], objects: &[Value]) -> Result<Reply> {
        let reply = self.attempt(arguments, objects)?;
        ensure!(reply.succeeded, "kubectl {} failed: {}", arguments.join(" "), reply.stderr);
        Ok(reply)
    }

    pub fn apply(&self, objects: &[Value]) -> Result<Reply> {
        self.attempt(&["apply", "-f", "-"], &objects.iter().cloned().map(without_status).collect::<Vec<_>>())
    }

    /// Sends each object whole, status and all, as a client that copies objects does.
    pub fn create(&self, objects: &[Value]) -> Result<Reply> {
        self.attempt(&["create", "-f", "-"], objects)
    }

    pub fn patch(&self, object: &Value, patch: &Value) -> Result<Reply> {
        self.attempt(
            &["patch", "-f", "-", "--type=merge", "-p", &patch.to_string()],
            std::slice::from_ref(object),
        )
    }

    /// Asks for a deletion, and does not wait for it, since no controller runs here.
    pub fn delete(&self, object: &Value) -> Result<Reply> {
        self.attempt(&["delete", "--wait=false", "-f", "-"], std::slice::from_ref(object))
    }

    /// Lists objects in every namespace. `resources` can name several, with commas between them.
    pub fn list(&self, resources: &str) -> Result<Vec<Value>> {
        let listed = self.run(&["get", resources, "--all-namespaces", "--output=json"], &[])?.stdout;
        Ok(serde_json::from_value(serde_json::from_str::<Value>(&listed)?["items"].take())?)
    }

    /// Applies each object, and then writes its status as its controller would.
    pub fn store(&self, objects: &[Value]) -> Result<()> {
        for object in objects {
            self.run(&["apply", "-f", "-"], &[without_status(object.clone())])?;
            self.write_status(object)?;
        }
        Ok(())
    }

    /// Writes the object's status, if it has one, and nothing else.
    pub fn write_status(&self, object: &Value) -> Result<()> {
        let Some(status) = object.get("status") else { return Ok(()) };
        let patch = json!({"status": status}).to_string();
        let arguments = ["patch", "-f", "-", "--subresource=status", "--type=merge", "-p", &patch];
        self.run(&arguments, std::slice::from_ref(object)).map(drop)
    }

    pub fn may(&self, username: &str, request: &[&str]) -> Result<bool> {
        let reply =
            self.attempt(&[&["auth", "can-i", "--all-namespaces", "--as", username], request].concat(), &[])?;
        ensure!(["yes", "no"].contains(&reply.stdout.trim()), "kubectl auth can-i said {reply:?}");
        Ok(reply.succeeded)
    }

    /// One of the API server's metrics: its value for each set of labels.
    pub fn metric(&self, name: &str) -> Result<BTreeMap<String, String>> {
        let metrics = self.run(&["get", "--raw=/metrics"], &[])?.stdout;
        let series = metrics.lines().filter_map(|line| line.strip_prefix(name)?.rsplit_once(' '));
        Ok(series.map(|(labels, value)| (labels.to_owned(), value.to_owned())).collect())
    }

    /// The status codes with which any webhook has denied a write so far.
    pub fn denial_codes(&self) -> Result<BTreeSet<String>> {
        let rejections = self.metric("apiserver_admission_webhook_rejection_count")?;
        let denials = rejections.keys().filter(|labels| labels.contains(r#"error_type="no_error""#));
        let code =
            |labels: &String| Some(labels.split_once(r#"rejection_code=""#)?.1.split_once('"')?.0.to_owned());
        Ok(denials.filter_map(code).collect())
    }

    pub fn install_crds(&self, folder: &Path) -> Result<()> {
        self.run(&["create", "-f", &folder.to_string_lossy()], &[])?;
        self.wait_for_crds()
    }

    /// Gives each kind that has no CRD yet a small one of our own, which keeps every field.
    pub fn install_missing_crds(&self) -> Result<()> {
        let (served, mut missing) = (self.list("crds")?, crds::all());
        missing.retain(|crd| served.iter().all(|it| it["metadata"]["name"] != crd["metadata"]["name"]));
        if !missing.is_empty() {
            self.run(&["create", "-f", "-"], &missing)?;
        }
        self.wait_for_crds()
    }

    fn wait_for_crds(&self) -> Result<()> {
        self.run(&["wait", "--for=condition=Established", "crd", "--all", "--timeout=5m"], &[]).map(drop)
    }

    /// Creates a namespace, unless it is there already.
    pub fn create_namespace(&self, name: &str) -> Result<()> {
        self.store(&[json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}})])
    }
}

impl Reply {
    fn warnings(&self) -> String {
        self.stderr.lines().filter(|line| line.starts_with("Warning: [")).collect()
    }

    /// Checks that the write was accepted with no warning from the policy.
    pub fn passes(&self) -> Result<()> {
        ensure!(self.succeeded && self.warnings().is_empty(), "expected a clean pass: {self:#?}");
        Ok(())
    }

    /// Checks that the write was accepted, with or without a warning.
    pub fn is_accepted(&self) -> Result<()> {
        ensure!(self.succeeded, "expected no refusal: {self:#?}");
        Ok(())
    }

    pub fn passes_with_warning(&self, text: &str) -> Result<()> {
        ensure!(self.succeeded && self.warnings().contains(text), "expected the warning {text:?}: {self:#?}");
        Ok(())
    }

    pub fn is_denied_by(&self, rules: &[&str]) -> Result<()> {
        let denial = self.stderr.split_once("denied the request: ").unwrap_or_default().1;
        ensure!(!self.succeeded && tags(denial) == rules, "expected a denial by {rules:?}: {self:#?}");
        Ok(())
    }

    pub fn says(&self, text: &str) -> Result<&Self> {
        ensure!(self.stderr.contains(text), "expected {text:?}: {self:#?}");
        Ok(self)
    }
}
