//! The rules and the waivers, as someone with kubectl meets them.

use std::time::{Duration, SystemTime};

use anyhow::{Result, ensure};
use chrono::{DateTime, Utc};
use serde_json::{Value, json};
use testbed::objects::{merge, release};

use super::namespace::{Namespace, apply_once_listed};
use super::{Fleet, LISTED_USER};
use crate::servers::wait_until;

pub fn cluster_on_nutanix(fleet: &mut Fleet) -> Result<()> {
    let namespace = Namespace::create(fleet, "nutanix")?;
    let on = |host| {
        fleet.kubectl.apply(&[namespace.nutanix_cluster(json!({"controlPlaneEndpoint": {"host": host}}))])
    };
    on("198.18.1.5")?.is_denied_by(&["nutanix-address-clash"])?;
    on("192.0.2.20")?.passes()
}

pub fn cluster_and_pool(fleet: &mut Fleet) -> Result<()> {
    let kubectl = &fleet.kubectl;
    let both = |namespace: &Namespace, version| {
        ["hostedcluster", "nodepool"].map(|name| namespace.object(name, release(version)))
    };

    let namespace = Namespace::create(fleet, "cluster-first")?;
    kubectl.apply(&both(&namespace, "4.18.5"))?.passes()?;
    kubectl.store(&both(&namespace, "4.18.5"))?;
    kubectl.apply(&both(&namespace, "4.19.2"))?.passes()?;

    let namespace = Namespace::create(fleet, "pool-first")?;
    let pool_first = |version| both(&namespace, version).into_iter().rev().collect::<Vec<_>>();
    kubectl.apply(&pool_first("4.18.5"))?.passes_with_warning("there is no HostedCluster")?;
    kubectl.store(&pool_first("4.18.5"))?;
    kubectl
        .apply(&pool_first("4.19.2"))?
        .says("wait for the cluster")?
        .is_denied_by(&["pool-version-skew"])?;
    kubectl.apply(&pool_first("4.19.2"))?.passes()
}

pub fn rosa_pools(fleet: &mut Fleet) -> Result<()> {
    let namespace = Namespace::create(fleet, "rosa")?;
    let pool = |version| namespace.object("rosamachinepool", json!({"spec": {"version": version}}));
    fleet.kubectl.store(&[namespace.healthy("rosacontrolplane")])?;
    apply_once_listed(&fleet.kubectl, &pool("4.18.6"), |said| said.contains("is ahead"))?
        .is_denied_by(&["pool-version-skew"])?;
    fleet.kubectl.apply(&[pool("4.16.9")])?.passes()?;
    let upgrade = namespace
        .object("rosacontrolplane", json!({"spec": {"version": "4.19.2", "versionGate": "Acknowledge"}}));
    apply_once_listed(&fleet.kubectl, &upgrade, |said| said.contains("shop-pool-0"))?
        .is_denied_by(&["stranded-pool"])
}

pub fn collision(fleet: &mut Fleet) -> Result<()> {
    // Both would get the control-plane namespace team-payments-eu.
    let (first, second) = (Namespace::create(fleet, "team-payments")?, Namespace::create(fleet, "team")?);
    let cluster = |namespace: &Namespace, name: &str, infra_id: &str| {
        namespace.object("hostedcluster", json!({"metadata": {"name": name}, "spec": {"infraID": infra_id}}))
    };
    let refused = |object: &Value| {
        apply_once_listed(&fleet.kubectl, object, |said| said.contains("[cluster-collision] "))
    };
    fleet.kubectl.apply(&[cluster(&first, "eu", "first")])?.passes()?;
    refused(&cluster(&second, "payments-eu", "second"))?
        .says("another namespace")?
        .is_denied_by(&["cluster-collision"])?;
    fleet.kubectl.apply(&[cluster(&second, "billing-eu", "second")])?.passes()?;

    // Here the requester can infer neither name, so neither may show.
    let on_port = |namespace, name, port: u16| {
        let strategy = json!({"type": "NodePort", "nodePort": {"address": "192.0.2.7", "port": port}});
        let mut cluster = cluster(namespace, name, name);
        cluster["spec"]["services"][0]["servicePublishingStrategy"] = strategy;
        cluster
    };
    fleet.kubectl.apply(&[on_port(&first, "merger", 30443)])?.passes()?;
    let reply = refused(&on_port(&second, "shop", 30443))?;
    reply.says("another namespace")?.is_denied_by(&["cluster-collision"])?;
    ensure!(
        !reply.stderr.contains("merger") && !reply.stderr.contains("payments"),
        "it names the other: {reply:#?}"
    );
    fleet.kubectl.apply(&[on_port(&second, "shop", 30444)])?.passes()
}

pub fn never_blocked(fleet: &mut Fleet) -> Result<()> {
    let (kubectl, namespace) = (&fleet.kubectl, Namespace::create(fleet, "never-blocked")?);
    let pool = namespace.object("nodepool", release("4.13.9"));
    kubectl.store(&[namespace.healthy("hostedcluster")])?;
    kubectl.apply(std::slice::from_ref(&pool))?.is_denied_by(&["pool-version-skew", "release-supported"])?;
    // A restore is how such an object gets in.
    let restored = json!({"metadata": {"labels": {"velero.io/restore-name": "nightly"}, "finalizers": ["example.com/a", "example.com/b"]}});
    let pool = [merge(pool, &restored)];
    kubectl.as_user(LISTED_USER).apply(&pool)?.passes_with_warning("[pool-version-skew] ")?;

    let remove_a_finalizer =
        ["patch", "--type=json", "-p", r#"[{"op": "remove", "path": "/metadata/finalizers/0"}]"#];
    let writes: [&[&str]; 7] = [
        &["scale", "--replicas=5"],
        &["patch", "--type=merge", "-p", r#"{"spec": {"replicas": 6}}"#],
        &["label", "team=web"],
        &["annotate", "note=kept"],
        &remove_a_finalizer,
        &["delete", "--wait=false"],
        &remove_a_finalizer,
    ];
    for write in writes {
        kubectl.attempt(&[write, &["-f", "-"]].concat(), &pool)?.passes()?;
    }
    kubectl.attempt(&["get", "-f", "-"], &pool)?.says("NotFound").map(drop)
}

pub fn waivers(fleet: &mut Fleet) -> Result<()> {
    let namespace = Namespace::create(fleet, "waivers")?;
    let expiry = SystemTime::now() + Duration::from_secs(20);
    let machine = |host: &str| {
        let until = DateTime::<Utc>::from(expiry).to_rfc3339();
        let annotations = json!({"cluster-lifecycle-policy/skip": "dedicated-host", "cluster-lifecycle-policy/skip-until": until});
        [namespace.object(
            "awsmachine",
            json!({"metadata": {"annotations": annotations}, "spec": {"hostID": format!("h-{host:0>17}")}}),
        )]
    };
    fleet.kubectl.apply(&machine("1"))?.is_denied_by(&["skip", "skip", "dedicated-host"])?;
    fleet
        .kubectl
        .as_user(LISTED_USER)
        .apply(&machine("1"))?
        .passes_with_warning("skipped by the annotation")?;
    fleet.kubectl.apply(&machine("2"))?.passes_with_warning("skipped by the annotation")?;
    wait_until("the waiver expires", || Ok(SystemTime::now() > expiry))?;
    fleet.kubectl.apply(&machine("3"))?.says("has passed")?.is_denied_by(&["dedicated-host"])
}
