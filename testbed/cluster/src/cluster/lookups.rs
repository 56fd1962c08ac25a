//! What RBAC allows, and what happens when it allows too little.

use std::thread;

use anyhow::{Result, anyhow, ensure};
use serde_json::json;
use testbed::objects::text;

use super::Fleet;
use super::namespace::Namespace;
use crate::kubectl::{Kubectl, Reply};
use crate::servers::{POLICY_SERVER_ACCOUNT, POLICY_SERVER_WORKERS, wait_until};

const ROLE: &str = "cluster-lifecycle-hypershift-lookups";

pub fn grants(fleet: &mut Fleet) -> Result<()> {
    let kubectl = &fleet.kubectl;
    for policy in kubectl.list("clusteradmissionpolicies")? {
        let rules = policy["spec"]["rules"].as_array().into_iter().flatten();
        for rule in rules.filter(|rule| rule["operations"] != json!(["DELETE"])) {
            let resource = format!("{}.{}", text(&rule["resources"][0]), text(&rule["apiGroups"][0]));
            let scanner = "system:serviceaccount:kubewarden:audit-scanner";
            ensure!(kubectl.may(scanner, &["list", &resource])?, "the audit cannot list {resource}");
            ensure!(
                !kubectl.may(POLICY_SERVER_ACCOUNT, &["update", &resource])?,
                "the policy server may write {resource}"
            );
        }
    }
    let refused = [
        ["get", "secrets"],
        ["get", "configmaps/other"],
        ["list", "configmaps"],
        ["list", "kubeadmconfigtemplates"],
    ];
    for request in refused {
        ensure!(!kubectl.may(POLICY_SERVER_ACCOUNT, &request)?, "the policy server may {request:?}");
    }
    Ok(())
}

/// Creates more HostedClusters at once than there are workers. If each list hung, the requests
/// would end in the webhook's timeout with no warning, and no worker would be left for the machine.
fn create_many_clusters(fleet: &Fleet, namespace: &Namespace) -> Result<Vec<Reply>> {
    let kubectl = &fleet.kubectl;
    let create = |index| {
        kubectl.apply(&[
            namespace.object("hostedcluster", json!({"metadata": {"name": format!("prod-{index}")}}))
        ])
    };
    let replies = thread::scope(|scope| {
        let requests: Vec<_> =
            (0..3 * POLICY_SERVER_WORKERS).map(|index| scope.spawn(move || create(index))).collect();
        requests
            .into_iter()
            .map(|request| request.join().map_err(|_| anyhow!("a request panicked"))?)
            .collect()
    });
    kubectl.apply(&[namespace.bad_machine(json!({}))])?.is_denied_by(&["dedicated-host"])?;
    replies
}

pub fn get_only(fleet: &mut Fleet) -> Result<()> {
    for (verbs, missing) in [(&["get"][..], "list"), (&["get", "list"], "watch")] {
        allow_only(&fleet.kubectl, verbs)?;
        // A new namespace, for which the policy server has no list and no answer in its caches.
        let namespace = Namespace::create(fleet, &format!("verbs-{}", verbs.len()))?;
        for reply in create_many_clusters(fleet, &namespace)? {
            reply
                .says(&format!("needs RBAC to {missing}"))?
                .passes_with_warning("[stranded-pool] not checked")?;
        }
    }
    Ok(())
}

fn allow_only(kubectl: &Kubectl, verbs: &[&str]) -> Result<()> {
    let rules = json!({"rules": [
        {"apiGroups": ["hypershift.openshift.io"], "resources": ["hostedclusters", "nodepools"], "verbs": verbs},
        {"apiGroups": [""], "resources": ["configmaps"], "verbs": ["get"]},
    ]});
    kubectl.run(&["patch", "clusterrole", ROLE, "--type=merge", "-p", &rules.to_string()], &[])?;
    for verb in ["list", "watch"] {
        let allowed = verbs.contains(&verb);
        wait_until("the RBAC counts", || {
            Ok(kubectl.may(POLICY_SERVER_ACCOUNT, &[verb, "nodepools"])? == allowed)
        })?;
    }
    Ok(())
}

pub fn without_rbac(fleet: &mut Fleet) -> Result<()> {
    let kubectl = &fleet.kubectl;
    kubectl.run(&["delete", "clusterrolebinding", ROLE], &[])?;
    wait_until("the RBAC is gone", || Ok(!kubectl.may(POLICY_SERVER_ACCOUNT, &["get", "nodepools"])?))?;
    for reply in create_many_clusters(fleet, &Namespace::create(fleet, "without-rbac")?)? {
        reply.passes_with_warning(
            "[stranded-pool] not checked: cannot read NodePool: the policy server needs RBAC",
        )?;
    }
    Ok(())
}
