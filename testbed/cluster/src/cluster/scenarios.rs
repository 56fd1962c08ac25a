//! What the cluster test shows, with kubectl. Each scenario has a namespace of its own.

use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, ensure};
use chrono::{DateTime, Utc};
use cluster_lifecycle_engine::kinds::Kind;
use cluster_lifecycle_engine::rules::RULES;
use cluster_lifecycle_engine::settings::Action;
use serde_json::{Value, json};

use super::{Fleet, LISTED_USER};
use crate::kubectl::Reply;
use crate::servers::{POLICY_SERVER_ACCOUNT, wait_until};
use testbed::examples::Example;
use testbed::objects::{base, merge, release};
use testbed::world::text;

type Scenario = fn(&mut Fleet) -> Result<()>;

/// The last two take the RBAC away and stop the policy server.
pub const ALL: [(&str, Scenario); 9] = [
    ("each rule denies or warns, and its remedy is accepted", each_rule),
    ("a Cluster on Nutanix is judged", cluster_on_nutanix),
    ("a cluster and its pool can be created in either order, and upgraded together", cluster_and_pool),
    ("a ROSA pool is compared with its control plane, and the other way round", rosa_pools),
    ("an object that breaks a rule can be scaled, relabelled, released and deleted", never_blocked),
    ("a waiver works until it expires, and only for a listed user", waivers),
    ("the audit scanner may read each kind, and the policy server little else", grants),
    ("without RBAC, lists come back at once with a warning", without_rbac),
    ("with policy-server stopped, writes go through", policy_server_stopped),
];

/// Builds healthy objects in one namespace.
struct Namespace(String);

impl Namespace {
    fn create(fleet: &Fleet, name: &str) -> Result<Self> {
        fleet.kubectl.create_namespace(name).map(|()| Self(name.to_owned()))
    }

    fn object(&self, name: &str, patch: Value) -> Value {
        // Cluster API's finalizers would mark the object as one that is being moved.
        merge(
            merge(base(name), &patch),
            &json!({"metadata": {"namespace": self.0, "finalizers": patch["metadata"]["finalizers"]}}),
        )
    }

    /// Fills in an example from the documentation, so that the upstream CRDs take it.
    fn complete(&self, example: &Value) -> Value {
        match text(&example["kind"]) {
            "ConfigMap" => example.clone(),
            kind => self.object(&kind.to_lowercase(), example.clone()),
        }
    }
}

/// Lists come from a cache that lags the API server, so a dry run shows when it has caught up.
fn apply_once_listed(fleet: &Fleet, object: &Value, caught_up: impl Fn(&str) -> bool) -> Result<Reply> {
    let object = [merge(object.clone(), &json!({"status": null}))];
    // One remedy is an annotation that only a listed user may set.
    let kubectl = fleet.kubectl.as_user(LISTED_USER);
    let dry_run = || kubectl.attempt(&["apply", "--dry-run=server", "-f", "-"], &object);
    let waited = wait_until("the policy server's cache catches up", || Ok(caught_up(&dry_run()?.stderr)));
    waited.with_context(|| format!("{:#?}", dry_run()))?;
    kubectl.apply(&object)
}

fn each_rule(fleet: &mut Fleet) -> Result<()> {
    for rule in RULES {
        let namespace = Namespace::create(fleet, rule.id)?;
        let [bad, fix] = Example::of(rule)?;
        let tag = format!("[{}] ", rule.id);
        let store = |objects: Vec<&Value>| {
            fleet
                .kubectl
                .store(&objects.into_iter().map(|object| namespace.complete(object)).collect::<Vec<_>>())
        };

        store(bad.stored.iter().collect())?;
        let reply = apply_once_listed(fleet, &namespace.complete(&bad.applied), |said| said.contains(&tag))?;
        if rule.default_action == Action::Deny {
            reply.is_denied_by(&[rule.id])?;
        } else {
            reply.passes_with_warning(&tag)?;
        }
        store(fix.stored.iter().filter(|object| !bad.stored.contains(object)).collect())?;
        apply_once_listed(fleet, &namespace.complete(&fix.applied), |said| !said.contains(&tag))?.passes()?;
    }
    Ok(())
}

fn nutanix_cluster(namespace: &Namespace, nutanix: Value) -> Value {
    namespace.object("cluster", json!({"spec": {"topology": {"variables": [{"name": "clusterConfig", "value": {"nutanix": nutanix}}]}}}))
}

fn cluster_on_nutanix(fleet: &mut Fleet) -> Result<()> {
    let namespace = Namespace::create(fleet, "nutanix")?;
    let on = |host| {
        fleet.kubectl.apply(&[nutanix_cluster(&namespace, json!({"controlPlaneEndpoint": {"host": host}}))])
    };
    on("198.18.1.5")?.is_denied_by(&["nutanix-address-clash"])?;
    on("192.0.2.20")?.passes()
}

fn cluster_and_pool(fleet: &mut Fleet) -> Result<()> {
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

fn rosa_pools(fleet: &mut Fleet) -> Result<()> {
    let namespace = Namespace::create(fleet, "rosa")?;
    let pool = |version| namespace.object("rosamachinepool", json!({"spec": {"version": version}}));
    fleet.kubectl.store(&[namespace.object("rosacontrolplane", json!({}))])?;
    apply_once_listed(fleet, &pool("4.18.6"), |said| said.contains("is ahead"))?
        .is_denied_by(&["pool-version-skew"])?;
    fleet.kubectl.apply(&[pool("4.16.9")])?.passes()?;
    let upgrade = namespace
        .object("rosacontrolplane", json!({"spec": {"version": "4.19.2", "versionGate": "Acknowledge"}}));
    apply_once_listed(fleet, &upgrade, |said| said.contains("shop-pool-0"))?.is_denied_by(&["stranded-pool"])
}

fn never_blocked(fleet: &mut Fleet) -> Result<()> {
    let (kubectl, namespace) = (&fleet.kubectl, Namespace::create(fleet, "never-blocked")?);
    let pool = namespace.object("nodepool", release("4.13.9"));
    kubectl.store(&[namespace.object("hostedcluster", json!({}))])?;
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

fn waivers(fleet: &mut Fleet) -> Result<()> {
    let namespace = Namespace::create(fleet, "waivers")?;
    let expiry = SystemTime::now() + Duration::from_secs(8);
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

fn grants(fleet: &mut Fleet) -> Result<()> {
    for names in Kind::ALL.iter().map(|kind| kind.names()) {
        let resource = format!("{}.{}", names.plural, names.group);
        ensure!(
            fleet.kubectl.may("system:serviceaccount:kubewarden:audit-scanner", &["list", &resource])?,
            "the audit cannot list {resource}"
        );
        ensure!(
            !fleet.kubectl.may(POLICY_SERVER_ACCOUNT, &["update", &resource])?,
            "the policy server may write {resource}"
        );
    }
    for request in [["get", "secrets"], ["get", "configmaps/other"], ["list", "configmaps"]] {
        ensure!(!fleet.kubectl.may(POLICY_SERVER_ACCOUNT, &request)?, "the policy server may {request:?}");
    }
    Ok(())
}

fn without_rbac(fleet: &mut Fleet) -> Result<()> {
    let (kubectl, namespace) = (&fleet.kubectl, Namespace::create(fleet, "without-rbac")?);
    kubectl.run(&["delete", "clusterrolebinding", "cluster-lifecycle-hypershift-lookups"], &[])?;
    wait_until("the RBAC is gone", || Ok(!kubectl.may(POLICY_SERVER_ACCOUNT, &["list", "nodepools"])?))?;
    for index in 0..20 {
        let start = Instant::now();
        let reply = kubectl.apply(&[
            namespace.object("hostedcluster", json!({"metadata": {"name": format!("prod-{index}")}}))
        ])?;
        // A list that hung would end in the webhook's timeout, with no warning.
        reply.passes_with_warning(
            "[stranded-pool] not checked: cannot read NodePool: the policy server needs RBAC",
        )?;
        ensure!(start.elapsed() < Duration::from_secs(5), "write {index} took {:?}", start.elapsed());
    }
    kubectl
        .apply(&[namespace.object("awsmachine", json!({"spec": {"hostAffinity": "host"}}))])?
        .is_denied_by(&["dedicated-host"])
}

fn policy_server_stopped(fleet: &mut Fleet) -> Result<()> {
    fleet.policy_server = None;
    let (kubectl, namespace) = (&fleet.kubectl, Namespace::create(fleet, "stopped")?);
    let held = json!({"metadata": {"finalizers": ["example.com/a"]}, "spec": {"hostAffinity": "host"}});
    let machine = [namespace.object("awsmachine", held)];
    kubectl.apply(&machine)?.passes()?;

    // Under Fail, whatever is sent to the stopped server is refused, and so is a condition that errors.
    fleet.register_webhooks(&json!({"failurePolicy": "Fail"}))?;
    fleet.wait_until_a_bad_machine_gets("failed calling webhook")?;
    kubectl.apply(&[nutanix_cluster(&namespace, json!({}))])?.says("failed calling webhook")?;
    let variables = |variables| json!({"topology": {"classRef": {"name": "aws"}, "version": "v1.33.1", "variables": variables}});
    let specs = [
        json!({"paused": true}),
        variables(Value::Null),
        variables(json!([{"name": "clusterConfig", "value": {"aws": {}}}])),
        variables(
            json!([{"name": "clusterConfig", "value": "text"}, {"name": "other", "value": {"nutanix": {}}}]),
        ),
    ];
    for spec in specs {
        let cluster = merge(namespace.object("cluster", json!({"spec": null})), &json!({"spec": spec}));
        kubectl.apply(&[cluster])?.passes()?;
    }

    let write = |arguments: &[&str]| kubectl.attempt(&[arguments, &["-f", "-"]].concat(), &machine);
    write(&["annotate", "note=sent"])?.says("failed calling webhook")?;
    write(&["label", "team=web"])?.passes()?;
    write(&["delete", "--wait=false"])?.passes()?;
    write(&["annotate", "note=not-sent"])?.passes()
}
