//! One commit raises a control plane with its workers, and each tool writes it in its own order.
//!
//! Helm and kubectl are the real programs. Flux and Argo CD need a whole cluster, so their orders are
//! replayed with kubectl.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use testbed::objects::{is_same_object, merge, plural, release, text, without_status};
use testbed::programs::run;

use super::Fleet;
use super::cluster_api::{running, worker_version};
use super::namespace::Namespace;
use crate::kubectl::Reply;

/// Writes a commit's objects once, and gives what was said of any that were refused.
type Tool = fn(&Fleet, &[Value]) -> Result<Vec<String>>;

const HELM_RELEASE: &str = "fleet";

pub fn flux(fleet: &mut Fleet) -> Result<()> {
    let labels = json!({
        "kustomize.toolkit.fluxcd.io/name": "fleet",
        "kustomize.toolkit.fluxcd.io/namespace": "flux-system",
    });
    // A refusal keeps Flux from writing anything, so a second sync could do no better than the first.
    ensure_each_converges(fleet, "flux", sync_as_flux, &labels, 1)?;

    // Without Flux's labels the same commit is stuck, which shows that the replay can fail.
    let [kubeadm, ..] = upgrades(fleet, "unlabelled", &json!({}))?;
    let refusals = kubeadm.refusals_after(fleet, sync_as_flux, 3)?;
    ensure!(refusals.concat().contains("[pool-version-skew] "), "expected it to be stuck: {refusals:?}");

    // Under `force`, Flux would delete an object that was refused with code 409 or 422.
    let codes = fleet.kubectl.denial_codes()?;
    ensure!(codes.iter().eq(["400"]), "the denials had the codes {codes:?}");
    Ok(())
}

pub fn argo_cd(fleet: &mut Fleet) -> Result<()> {
    ensure_each_converges(
        fleet,
        "argo-cd",
        sync_as_argo_cd,
        &json!({"app.kubernetes.io/instance": "fleet"}),
        2,
    )
}

pub fn helm(fleet: &mut Fleet) -> Result<()> {
    for upgrade in upgrades(fleet, "helm", &json!({}))? {
        let outcome = upgrade.ensure_converges(fleet, upgrade_with_helm, 2);
        run(&mut fleet.helm(&["uninstall", HELM_RELEASE]))?;
        outcome?;
    }
    Ok(())
}

pub fn kubectl(fleet: &mut Fleet) -> Result<()> {
    ensure_each_converges(fleet, "kubectl", apply_with_kubectl, &json!({}), 2)
}

fn ensure_each_converges(fleet: &Fleet, name: &str, tool: Tool, labels: &Value, syncs: usize) -> Result<()> {
    let upgrades = upgrades(fleet, name, labels)?;
    upgrades.iter().try_for_each(|upgrade| upgrade.ensure_converges(fleet, tool, syncs))
}

/// Flux dry-runs every object against the old state. Then it writes them by group and kind, and stops
/// at the first refusal.
fn sync_as_flux(fleet: &Fleet, objects: &[Value]) -> Result<Vec<String>> {
    let mut objects = objects.to_vec();
    objects.sort_by_key(|object| {
        let group = text(&object["apiVersion"]).split('/').next().unwrap_or_default();
        [group, text(&object["kind"]), text(&object["metadata"]["name"])].map(str::to_owned)
    });
    for dry_run in ["--dry-run=server", "--dry-run=none"] {
        let apply = ["apply", "--server-side", "--force-conflicts", "--field-manager=kustomize-controller"];
        for object in objects.chunks(1) {
            let reply = fleet.kubectl.attempt(&[&apply[..], &[dry_run, "-f", "-"]].concat(), object)?;
            if !reply.succeeded {
                return Ok(vec![reply.stderr]);
            }
        }
    }
    Ok(Vec::new())
}

/// Argo CD writes all custom kinds by name, and finishes the wave whatever is refused.
fn sync_as_argo_cd(fleet: &Fleet, objects: &[Value]) -> Result<Vec<String>> {
    let mut objects = objects.to_vec();
    objects.sort_by_key(|object| text(&object["metadata"]["name"]).to_owned());
    fleet.kubectl.attempt(&["apply", "--field-manager=argocd-controller", "-f", "-"], &objects).map(refusals)
}

/// kubectl writes the objects as they are given, and goes on past a refusal.
fn apply_with_kubectl(fleet: &Fleet, objects: &[Value]) -> Result<Vec<String>> {
    fleet.kubectl.apply(objects).map(refusals)
}

fn refusals(reply: Reply) -> Vec<String> {
    if reply.succeeded { Vec::new() } else { vec![reply.stderr] }
}

fn upgrade_with_helm(fleet: &Fleet, objects: &[Value]) -> Result<Vec<String>> {
    let documents: Vec<_> = objects.iter().map(Value::to_string).collect();
    fleet.workspace.write("fleet/templates/objects.yaml", documents.join("\n---\n"));
    fleet
        .workspace
        .write("fleet/Chart.yaml", json!({"apiVersion": "v2", "name": "fleet", "version": "1.0.0"}));
    let outcome = run(&mut fleet.helm(&["upgrade", "--install", HELM_RELEASE, "./fleet"]));
    Ok(outcome.err().iter().map(ToString::to_string).collect())
}

/// The same objects before and after the commit, each with the status that its controller gives it.
struct Upgrade {
    before: Vec<Value>,
    after: Vec<Value>,
}

/// Each upgrade has a namespace of its own. The workers come first, both in each list and by name,
/// since that is the order that goes wrong.
fn upgrades(fleet: &Fleet, tool: &str, labels: &Value) -> Result<[Upgrade; 5]> {
    let upgrade = |name: &str, workers: (&str, Value), control_plane: (&str, Value), unchanged: &[&str]| {
        let namespace = Namespace::create(fleet, &format!("{tool}-{name}"))?;
        let object = |base| namespace.object(base, json!({"metadata": {"labels": labels}}));
        let mut before = vec![object(workers.0), object(control_plane.0)];
        before[0]["metadata"]["name"] = "a-pool".into();
        before.extend(unchanged.iter().map(|base| object(base)));
        let mut after = before.clone();
        for (object, patch) in after.iter_mut().zip([workers.1, control_plane.1]) {
            *object = merge(object.take(), &patch);
        }
        anyhow::Ok(Upgrade { before, after })
    };
    let pool = |version| merge(release(version), &json!({"status": {"version": version}}));
    let cluster =
        || merge(release("4.19.2"), &json!({"status": {"version": {"desired": {"version": "4.19.2"}}}}));
    let acknowledged = merge(running("4.19.2"), &json!({"spec": {"versionGate": "Acknowledge"}}));

    // Here it is the cluster that must wait, because it would leave its pool too far behind.
    let mut catch_up = upgrade("catch-up", ("nodepool", pool("4.18.5")), ("hostedcluster", cluster()), &[])?;
    catch_up.before[0] = merge(catch_up.before[0].take(), &pool("4.15.9"));
    Ok([
        upgrade(
            "kubeadm",
            ("machinedeployment", worker_version("v1.34.0")),
            ("kubeadmcontrolplane", running("v1.34.0")),
            &["cluster-kubeadm", "kubeadmconfigtemplate"],
        )?,
        upgrade(
            "eks",
            ("machinepool", worker_version("v1.34.0")),
            ("awsmanagedcontrolplane", running("v1.34")),
            &["cluster-eks"],
        )?,
        upgrade("hypershift", ("nodepool", pool("4.19.2")), ("hostedcluster", cluster()), &[])?,
        upgrade(
            "rosa",
            ("rosamachinepool", json!({"spec": {"version": "4.19.2"}})),
            ("rosacontrolplane", acknowledged),
            &[],
        )?,
        catch_up,
    ])
}

impl Upgrade {
    fn ensure_converges(&self, fleet: &Fleet, tool: Tool, syncs: usize) -> Result<()> {
        let name = text(&self.after[0]["metadata"]["namespace"]);
        let refusals = self.refusals_after(fleet, tool, syncs).with_context(|| name.to_owned())?;
        ensure!(refusals.is_empty(), "in {name}, sync {syncs} is still refused: {refusals:#?}");
        for object in &self.after {
            ensure!(is_stored(fleet, object)?, "the {} was never written", object["kind"]);
        }
        Ok(())
    }

    /// Installs the old objects, and then syncs the commit until it passes, at most this many times.
    fn refusals_after(&self, fleet: &Fleet, tool: Tool, syncs: usize) -> Result<Vec<String>> {
        let mut refusals = sync(fleet, tool, &self.before)?;
        ensure!(refusals.is_empty(), "the cluster could not be created: {refusals:#?}");
        for _ in 0..syncs {
            refusals = sync(fleet, tool, &self.after)?;
            if refusals.is_empty() {
                break;
            }
        }
        Ok(refusals)
    }
}

/// Runs the tool once. Then each object that it wrote gets its status, as if its controller had finished.
fn sync(fleet: &Fleet, tool: Tool, objects: &[Value]) -> Result<Vec<String>> {
    let manifests: Vec<_> = objects.iter().cloned().map(without_status).collect();
    let refusals = tool(fleet, &manifests)?;
    for object in objects {
        if object.get("status").is_some() && is_stored(fleet, object)? {
            fleet.kubectl.write_status(object)?;
        }
    }
    Ok(refusals)
}

/// Whether the cluster has this object, with every field of its spec.
fn is_stored(fleet: &Fleet, object: &Value) -> Result<bool> {
    let stored = fleet.kubectl.list(&plural(text(&object["kind"])))?;
    let has_the_spec = |stored: &Value| merge(stored["spec"].clone(), &object["spec"]) == stored["spec"];
    Ok(stored.iter().any(|stored| is_same_object(stored, object) && has_the_spec(stored)))
}
