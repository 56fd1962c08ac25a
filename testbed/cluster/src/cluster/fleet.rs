//! A management cluster, and a registry that holds the module and the chart.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};
use cluster_lifecycle_engine::rules::deletion_guard::GARBAGE_COLLECTORS;
use serde_json::{Value, json};
use testbed::files::in_project;
use testbed::objects::{base, request, text};
use testbed::programs::{find, make, run};

use super::controller::Controller;
use super::namespace::Namespace;
use crate::crds;
use crate::kubectl::Kubectl;
use crate::servers::{ApiServer, Server, Workspace};

pub struct Fleet {
    pub kubectl: Kubectl,
    /// The module's reference, with its scheme.
    pub module: String,
    pub chart: String,
    pub controller: Controller,
    pub api_server: ApiServer,
    helm: PathBuf,
    _registry: Server,
    pub workspace: Workspace,
}

impl Fleet {
    pub fn start(crds: Option<&Path>) -> Result<Self> {
        let [etcd, kube_apiserver, kubectl, registry, kwctl, policy_server, helm] =
            find(["etcd", "kube-apiserver", "kubectl", "docker-registry", "kwctl", "policy-server", "helm"])?;
        let workspace = Workspace::new()?;
        let registry = Server::registry(&registry, &workspace)?;
        let host = format!("127.0.0.1:{}", registry.port);
        let sources = workspace.write("sources.yml", json!({"insecure_sources": [host]}));
        let module = format!("registry://{host}/cluster-lifecycle-policy:test");
        let paths =
            [("SOURCES", &sources), ("DIST", &workspace.path("dist")), ("KWCTL", &kwctl), ("HELM", &helm)];
        let mut publish = make("push");
        publish.args(["manifests", "push-chart"]).envs(paths).env_remove("CHART_REPO");
        run(publish.env("OCI_REF", &module).env("HELM_FLAGS", "--plain-http"))?;

        let mut pull_and_run = workspace.command(&kwctl);
        pull_and_run
            .args(["run", "--sources-path=sources.yml", "--sigstore-trust-config"])
            .arg(in_project("test_data/offline-sigstore.json"));
        let machine = Namespace("default".into()).bad_machine(json!({}));
        pull_and_run.arg("--request-path").arg(workspace.write("request.json", request(&machine, None)));
        let answer = run(pull_and_run.arg(&module))?;
        ensure!(answer.contains("[dedicated-host] "), "kwctl answered {answer}");
        println!("ok  kwctl runs the module pulled from the registry");

        let api_server = ApiServer::start(&[etcd, kube_apiserver, kubectl], &workspace)?;
        let kubectl = api_server.kubectl.clone();
        crds.map(|folder| kubectl.install_crds(folder)).transpose()?;
        kubectl.install_missing_crds()?;
        for namespace in ["hypershift", "kubewarden"] {
            kubectl.create_namespace(namespace)?;
        }
        kubectl.store(&[base("supported-versions")])?;

        let chart = format!("oci://{host}/charts/cluster-lifecycle-policy");
        let controller = Controller::new(policy_server);
        Ok(Self { kubectl, module, chart, controller, api_server, helm, _registry: registry, workspace })
    }

    /// Puts the stored policies into effect.
    pub fn reconcile(&mut self) -> Result<()> {
        self.controller.reconcile(&self.api_server, &self.workspace)
    }

    pub fn helm(&self, arguments: &[&str]) -> Command {
        let mut command = self.workspace.command(&self.helm);
        command
            .env("KUBECONFIG", &self.api_server.admin_config)
            .args(arguments)
            .arg("--namespace=kubewarden");
        command
    }

    /// The policies, roles and bindings that any kind of install has made.
    pub fn installed(&self) -> Result<Vec<Value>> {
        let mut objects = self.kubectl.list("clusteradmissionpolicies,clusterroles,clusterrolebindings")?;
        objects.retain(|object| text(&object["metadata"]["name"]).starts_with("cluster-lifecycle"));
        Ok(objects)
    }

    pub fn ensure_nothing_is_installed(&self) -> Result<()> {
        let left = self.installed()?;
        ensure!(left.is_empty(), "these are left: {left:#?}");
        Ok(())
    }

    /// Some rules look across namespaces, so one scenario's objects would collide with the next one's.
    pub fn delete_objects(&self) -> Result<()> {
        let served = self.kubectl.list("crds")?;
        let ours = crds::looked_up_or_judged();
        let is_ours = |name: &&str| ours.iter().any(|crd| crd["metadata"]["name"] == *name);
        let resources: Vec<_> =
            served.iter().map(|crd| text(&crd["metadata"]["name"])).filter(is_ours).collect();
        // This account may delete what is protected.
        self.kubectl
            .as_user(GARBAGE_COLLECTORS[0])
            .run(&["delete", &resources.join(","), "--all", "--all-namespaces", "--wait=false"], &[])
            .map(drop)
    }
}
