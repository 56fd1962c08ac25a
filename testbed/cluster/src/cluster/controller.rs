//! Kubewarden's controller needs a whole cluster, so this does its part: it turns each stored
//! ClusterAdmissionPolicy into a webhook and an entry of policy-server's configuration.

use std::path::PathBuf;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};
use testbed::objects::{merge, text};

use crate::kubectl::Kubectl;
use crate::servers::{ApiServer, Server, Workspace, wait_until};

pub struct Controller {
    program: PathBuf,
    server: Option<Server>,
    /// Where the server last listened.
    port: u16,
    generation: u32,
}

impl Controller {
    pub fn new(policy_server: PathBuf) -> Self {
        Self { program: policy_server, server: None, port: 0, generation: 0 }
    }

    pub fn is_serving(&self) -> bool {
        self.server.is_some()
    }

    /// Stops the server and leaves its webhooks in place, as an outage would.
    pub fn stop_policy_server(&mut self) {
        self.server = None;
    }

    pub fn reconcile(&mut self, api_server: &ApiServer, workspace: &Workspace) -> Result<()> {
        let policies = api_server.kubectl.list("clusteradmissionpolicies")?;
        let entries = Value::from(policies.iter().map(entry).collect::<Map<_, _>>());
        let mut command = workspace.command(&self.program);
        command.env("KUBECONFIG", &api_server.policy_server_config);
        command.args(["--cert-file=tls.crt", "--key-file=tls.key", "--sources-path=sources.yml"]);
        self.server = None;
        let server = Server::policy_server(command, &entries, workspace)?;
        (self.port, self.server) = (server.port, Some(server));
        self.register_webhooks(&api_server.kubectl, workspace)
    }

    /// The API server takes a moment to see a change to its webhooks. So one write registers them
    /// all, beside a marker that always fails: once that is called, so are the others.
    pub fn register_webhooks(&mut self, kubectl: &Kubectl, workspace: &Workspace) -> Result<()> {
        let policies = kubectl.list("clusteradmissionpolicies")?;
        self.generation += 1;
        let marker_name = format!("generation-{}", self.generation);
        let rule = json!({"apiGroups": [""], "apiVersions": ["v1"], "resources": ["limitranges"], "operations": ["CREATE"]});
        let marker =
            json!({"metadata": {"name": marker_name}, "spec": {"rules": [rule], "failurePolicy": "Fail"}});

        let ca_bundle = BASE64_STANDARD.encode(std::fs::read(workspace.path("tls.crt"))?);
        let webhook = |policy: &Value| {
            let (id, spec) = (id(policy), &policy["spec"]);
            let url = format!("https://127.0.0.1:{}/validate/{id}", self.port);
            let mut webhook = json!({
                "name": format!("{id}.kubewarden.admission"),
                "clientConfig": {"url": url, "caBundle": ca_bundle},
                "sideEffects": "None",
                "admissionReviewVersions": ["v1"],
                // Kubewarden loses matchLabels.
                "namespaceSelector": {"matchExpressions": spec["namespaceSelector"]["matchExpressions"]},
            });
            for field in ["rules", "matchConditions", "matchPolicy", "failurePolicy", "timeoutSeconds"] {
                webhook[field] = spec[field].clone();
            }
            merge(Value::Null, &webhook)
        };
        kubectl.store(&[json!({
            "apiVersion": "admissionregistration.k8s.io/v1",
            "kind": "ValidatingWebhookConfiguration",
            "metadata": {"name": "kubewarden"},
            "webhooks": policies.iter().chain([&marker]).map(webhook).collect::<Vec<_>>(),
        })])?;

        let probe = [json!({"apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": "probe"}})];
        wait_until("the webhooks are in effect", || {
            let reply = kubectl.attempt(&["create", "--dry-run=server", "-f", "-"], &probe)?;
            Ok(reply.stderr.contains(&format!("{marker_name}.")))
        })
    }
}

fn id(policy: &Value) -> String {
    format!("clusterwide-{}", text(&policy["metadata"]["name"]))
}

fn entry(policy: &Value) -> (String, Value) {
    let spec = &policy["spec"];
    let entry = json!({
        "module": spec["module"],
        "policyMode": spec["mode"],
        "contextAwareResources": spec.get("contextAwareResources").unwrap_or(&json!([])),
        "timeoutEvalSeconds": spec["timeoutEvalSeconds"],
        "hostCapabilities": ["*"],
        "settings": spec["settings"],
    });
    (id(policy), entry)
}
