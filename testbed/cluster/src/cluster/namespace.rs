//! Gives each scenario a namespace of its own, and builds objects in it.

use anyhow::{Context, Result};
use serde_json::{Value, json};
use testbed::objects::{base, merge, without_status};

use super::Fleet;
use crate::kubectl::{Kubectl, Reply};
use crate::servers::wait_until;

pub struct Namespace(pub String);

impl Namespace {
    pub fn create(fleet: &Fleet, name: &str) -> Result<Self> {
        fleet.kubectl.create_namespace(name).map(|()| Self(name.to_owned()))
    }

    /// One of the healthy objects in `testbed/cases/objects`, with a patch merged into it.
    pub fn object(&self, name: &str, patch: Value) -> Value {
        // Cluster API's finalizers would mark the object as one that is being moved.
        let mut object = merge(base(name), &json!({"metadata": {"namespace": self.0, "finalizers": null}}));
        if name == "hostedcluster" {
            // Otherwise every cluster would have the same infraID.
            object = merge(object, &json!({"spec": {"infraID": null}}));
        }
        merge(object, &patch)
    }

    pub fn healthy(&self, name: &str) -> Value {
        self.object(name, json!({}))
    }

    /// An AWSMachine that breaks `dedicated-host`, which needs no lookup.
    pub fn bad_machine(&self, patch: Value) -> Value {
        merge(self.object("awsmachine", json!({"spec": {"hostAffinity": "host"}})), &patch)
    }

    pub fn nutanix_cluster(&self, nutanix: Value) -> Value {
        let variable = json!({"name": "clusterConfig", "value": {"nutanix": nutanix}});
        self.object("cluster", json!({"spec": {"topology": {"variables": [variable]}}}))
    }
}

/// Lists come from a cache that lags the API server, so this repeats until that has caught up.
pub fn dry_run_until(kubectl: &Kubectl, object: &Value, caught_up: impl Fn(&str) -> bool) -> Result<Reply> {
    let object = [without_status(object.clone())];
    let dry_run = || kubectl.attempt(&["apply", "--dry-run=server", "-f", "-"], &object);
    let waited = wait_until("the policy server's cache catches up", || Ok(caught_up(&dry_run()?.stderr)));
    let reply = dry_run()?;
    waited.with_context(|| format!("{reply:#?}")).map(|()| reply)
}

pub fn apply_once_listed(
    kubectl: &Kubectl,
    object: &Value,
    caught_up: impl Fn(&str) -> bool,
) -> Result<Reply> {
    dry_run_until(kubectl, object, caught_up)?;
    kubectl.apply(std::slice::from_ref(object))
}
