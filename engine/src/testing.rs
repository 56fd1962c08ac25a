//! Builds requests for the rules' own tests.

use std::time::SystemTime;

use serde::Serialize;
use serde_json::{Value, json};

use crate::judge::{Decision, review_write};
pub use crate::model::Resource;
use crate::model::{CLUSTER_NAME_LABEL, Inventory, Kind, Object, Request, Requester, Settings, Tool};
pub use crate::platforms::aws::*;
pub use crate::platforms::capi::*;
pub use crate::platforms::hypershift::*;
pub use crate::platforms::rosa::*;
use crate::read::read_parsed;
use crate::response::Response;
use crate::rules::Rule;

pub fn image(version: &str) -> String {
    format!("quay.io/openshift-release-dev/ocp-release:{version}-x86_64")
}

/// An object of the cluster `prod`.
#[derive(Clone)]
pub struct Draft(&'static Kind, Value);

impl Draft {
    pub fn new(kind: &'static Kind) -> Self {
        let name = if kind.name.ends_with("Pool") { "workers" } else { "prod" };
        let metadata = json!({"name": name, "labels": {CLUSTER_NAME_LABEL: "prod"}});
        Self(kind, json!({"metadata": metadata, "spec": {"clusterName": "prod"}}))
    }

    /// One that both asks for this version and reports it.
    pub fn running(kind: &'static Kind, version: &str) -> Self {
        let status =
            if kind == HostedCluster::KIND { "status.version.desired.version" } else { "status.version" };
        Self::new(kind).version(version).set(status, version)
    }

    pub fn version(self, version: &str) -> Self {
        match self.0.group {
            "hypershift.openshift.io" => self.set("spec.release.image", image(version)),
            _ => self.set("spec.version", version),
        }
    }

    pub fn set(mut self, path: &str, value: impl Serialize) -> Self {
        *path.split('.').fold(&mut self.1, |parent, key| &mut parent[key]) = json!(value);
        self
    }

    pub fn object(&self) -> Box<dyn Object> {
        let mut object = self.0.empty();
        read_parsed(object.as_mut(), &self.1);
        object
    }
}

/// A request, and the world around it. The operator supports 4.14 to 4.20.
#[derive(Clone)]
pub struct Scene {
    object: Draft,
    old: Option<Draft>,
    others: Vec<Draft>,
    settings: Settings,
    now: SystemTime,
}

impl Scene {
    pub fn create(kind: &'static Kind) -> Self {
        let now = SystemTime::now();
        Self { object: Draft::new(kind), old: None, others: Vec::new(), settings: Settings::default(), now }
    }

    pub fn update(old: Draft) -> Self {
        Self { object: old.clone(), old: Some(old.clone()), ..Self::create(old.0) }
    }

    pub fn set(self, path: &str, value: impl Serialize) -> Self {
        Self { object: self.object.set(path, value), ..self }
    }

    pub fn version(self, version: &str) -> Self {
        Self { object: self.object.version(version), ..self }
    }

    /// Replaces the other objects.
    pub fn beside(self, others: impl Into<Vec<Draft>>) -> Self {
        Self { others: others.into(), ..self }
    }

    pub fn settings(self, settings: &Value) -> Self {
        Self { settings: crate::settings::parse(settings).unwrap(), ..self }
    }

    pub fn at(self, time: &str) -> Self {
        Self { now: chrono::DateTime::parse_from_rfc3339(time).unwrap().into(), ..self }
    }

    pub fn response(&self) -> Response {
        Response::new(&self.decisions(), &self.settings.skip, self.object.0.name, false)
    }

    /// The warnings and then the message, a line each.
    pub fn transcript(&self) -> String {
        let Response { warnings, message, .. } = self.response();
        warnings.into_iter().chain(message).map(|line| line + "\n").collect()
    }

    /// What one rule says, a line each.
    pub fn said_by(&self, rule: &Rule) -> String {
        let own = self.decisions().into_iter().filter(|decision| decision.rule == rule.id);
        let as_warnings: Vec<_> = own.map(|decision| Decision { denies: false, ..decision }).collect();
        Response::new(&as_warnings, &self.settings.skip, "", false)
            .warnings
            .into_iter()
            .map(|line| line + "\n")
            .collect()
    }

    /// What one rule says, having checked that each remedy leaves it nothing to say.
    #[track_caller]
    pub fn cured_by(&self, rule: &Rule, remedies: &[fn(Scene) -> Scene]) -> String {
        for remedy in remedies {
            assert_eq!(remedy(self.clone()).said_by(rule), "", "the remedy did not work");
        }
        self.said_by(rule)
    }

    fn decisions(&self) -> Vec<Decision> {
        let mut inventory = Inventory::default();
        self.others.iter().for_each(|other| inventory.insert("clusters", other.object()));
        let supported = Draft::new(SupportedVersions::KIND)
            .set("metadata.name", SupportedVersions::NAME)
            .set("data.supported-versions", r#"{"versions": ["4.20", "4.14"]}"#);
        inventory.insert("hypershift", supported.object());
        let (object, old) = (self.object.object(), self.old.as_ref().map(Draft::object));
        let request = Request {
            object: object.as_ref(),
            old: old.as_deref(),
            version: self.object.0.versions[0],
            namespace: "clusters",
            requester: Some(Requester { username: "admin", groups: &[] }),
            dry_run: false,
            offline: None,
        };
        review_write(request, Tool::behind(request, None), &self.settings, &inventory, self.now)
    }
}
