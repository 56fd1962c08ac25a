//! `make cluster-test`: the shipped manifests, from a registry to a real API server.
//!
//! Kubewarden's controller needs a whole cluster, so this does its part: it turns each stored
//! ClusterAdmissionPolicy into a webhook and an entry of policy-server's configuration.

mod scenarios;

use std::path::Path;

use anyhow::{Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Map, Value, json};

use crate::kubectl::Kubectl;
use crate::servers::{ApiServer, Server, Workspace, wait_until};
use testbed::files::in_project;
use testbed::objects::{base, merge, patched};
use testbed::programs::{find, make, run};
use testbed::world::text;

/// Who may waive. Apart from this, the policies run with the settings that they ship with.
const LISTED_USER: &str = "release-bot";

struct Fleet {
    kubectl: Kubectl,
    policies: Vec<Value>,
    policy_server: Option<Server>,
    webhook_port: u16,
    _servers: (ApiServer, Server),
    workspace: Workspace,
}

pub fn test(crds: Option<&Path>) -> Result<()> {
    let mut fleet = Fleet::start(crds)?;
    for (title, scenario) in scenarios::ALL {
        scenario(&mut fleet).map_err(|error| error.context(format!("FAILED: {title}")))?;
        println!("ok  {title}");
    }
    Ok(())
}

impl Fleet {
    fn start(crds: Option<&Path>) -> Result<Self> {
        let [etcd, kube_apiserver, kubectl, registry, kwctl, policy_server] =
            find(["etcd", "kube-apiserver", "kubectl", "docker-registry", "kwctl", "policy-server"])?;
        let workspace = Workspace::new()?;
        let registry = Server::registry(&registry, &workspace)?;
        let host = format!("127.0.0.1:{}", registry.port);
        let sources = workspace.write("sources.yml", json!({"insecure_sources": [host]}))?;
        let reference = format!("{host}/cluster-lifecycle-policy:test");
        let variables = [("SOURCES", &sources), ("DIST", &workspace.path("dist")), ("KWCTL", &kwctl)];
        run(make("push").arg("manifests").env("OCI_REF", &reference).envs(variables))?;

        let mut pull_and_run = workspace.command(&kwctl);
        pull_and_run
            .args(["run", "--sources-path=sources.yml", "--sigstore-trust-config"])
            .arg(in_project("test_data/offline-sigstore.json"));
        pull_and_run.arg("--request-path").arg(in_project("test_data/rules/dedicated-host.bad.json"));
        let answer = run(pull_and_run.arg(format!("registry://{reference}")))?;
        ensure!(answer.contains("[dedicated-host] "), "kwctl answered {answer}");
        println!("ok  kwctl runs the module pulled from the registry");

        let api_server = ApiServer::start(&[etcd, kube_apiserver, kubectl], &workspace)?;
        let kubectl = api_server.kubectl.clone();
        kubectl.install_crds(crds)?;
        let manifests = workspace.path("dist").display().to_string();
        kubectl.run(&["apply", "--dry-run=server", "--validate=strict", "-f", &manifests], &[])?;
        println!("ok  the manifests pass a server-side dry run");
        kubectl.run(&["apply", "-f", &manifests], &[])?;
        kubectl.create_namespace("hypershift")?;
        kubectl.store(&[base("supported-versions")])?;
        let stored: Value = serde_json::from_str(
            &kubectl.run(&["get", "clusteradmissionpolicies", "--output=json"], &[])?.stdout,
        )?;
        let policies = stored["items"].as_array().cloned().unwrap_or_default();

        let mut command = workspace.command(&policy_server);
        command.env("KUBECONFIG", &api_server.policy_server_config);
        command.args(["--cert-file=tls.crt", "--key-file=tls.key", "--sources-path=sources.yml"]);
        let policy_server = Server::policy_server(command, &policy_server_entries(&policies), &workspace)?;
        let webhook_port = policy_server.port;
        let fleet = Self {
            kubectl,
            policies,
            policy_server: Some(policy_server),
            webhook_port,
            _servers: (api_server, registry),
            workspace,
        };
        fleet.register_webhooks(&json!({}))?;
        fleet.wait_until_a_bad_machine_gets("[dedicated-host]")?;
        Ok(fleet)
    }

    /// One write registers them all, so that they take effect together.
    fn register_webhooks(&self, overrides: &Value) -> Result<()> {
        let ca_bundle = BASE64_STANDARD.encode(std::fs::read(self.workspace.path("tls.crt"))?);
        let webhook = |policy: &Value| {
            let (id, spec) = (policy_id(policy), &policy["spec"]);
            let url = format!("https://127.0.0.1:{}/validate/{id}", self.webhook_port);
            let mut webhook = json!({
                "name": format!("{id}.kubewarden.admission"),
                "clientConfig": {"url": url, "caBundle": ca_bundle},
                "sideEffects": "None",
                "admissionReviewVersions": ["v1"],
            });
            for field in ["rules", "matchConditions", "matchPolicy", "failurePolicy", "timeoutSeconds"] {
                webhook[field] = spec[field].clone();
            }
            merge(webhook, overrides)
        };
        self.kubectl.store(&[json!({
            "apiVersion": "admissionregistration.k8s.io/v1",
            "kind": "ValidatingWebhookConfiguration",
            "metadata": {"name": "cluster-lifecycle"},
            "webhooks": self.policies.iter().map(webhook).collect::<Vec<_>>(),
        })])
    }

    /// The API server takes a moment to see a change to its webhooks.
    fn wait_until_a_bad_machine_gets(&self, text: &str) -> Result<()> {
        let machine = [patched(
            "awsmachine",
            json!({"metadata": {"namespace": "default", "finalizers": null}, "spec": {"hostAffinity": "host"}}),
        )];
        let attempt = || self.kubectl.attempt(&["create", "--dry-run=server", "-f", "-"], &machine);
        wait_until(&format!("a bad machine gets {text:?}"), || Ok(attempt()?.stderr.contains(text)))
    }
}

fn policy_id(policy: &Value) -> String {
    format!("clusterwide-{}", text(&policy["metadata"]["name"]))
}

fn policy_server_entries(policies: &[Value]) -> Value {
    let entry = |policy: &Value| {
        let spec = &policy["spec"];
        let entry = json!({
            "module": spec["module"],
            "policyMode": spec["mode"],
            "contextAwareResources": spec.get("contextAwareResources").unwrap_or(&json!([])),
            "timeoutEvalSeconds": spec["timeoutEvalSeconds"],
            "hostCapabilities": ["*"],
            "settings": merge(spec["settings"].clone(), &json!({"skip": {"users": [LISTED_USER]}})),
        });
        (policy_id(policy), entry)
    };
    policies.iter().map(entry).collect::<Map<_, _>>().into()
}
