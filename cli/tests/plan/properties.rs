//! On random fleets, graphs and settings, a plan holds no step that the policy denies, and none too many.
//!
//! The steps are applied here as a user would apply them, from the JSON alone.

use std::collections::HashMap;
use std::time::SystemTime;

use cluster_lifecycle_engine::judge::review;
use cluster_lifecycle_engine::model::{Inventory, Object, Request, Settings, Version};
use cluster_lifecycle_engine::platforms::KINDS;
use fastrand::Rng;
use serde_json::{Value, json};
use testbed::objects::{merge, text};

use crate::site::*;

const SEEDS: u64 = 40;
const CLUSTERS: usize = 25;
const PATCHES: u32 = 4;

struct Edge {
    from: Version,
    to: Version,
    is_risky: bool,
}

fn version(minor: u32, patch: u32) -> Version {
    Version::parse(&format!("4.{minor}.{patch}")).unwrap()
}

fn version_in(value: &Value) -> Version {
    Version::parse(text(value)).unwrap()
}

fn random_edges(rng: &mut Rng) -> Vec<Edge> {
    let versions: Vec<_> =
        (16..=21).flat_map(|minor| (0..PATCHES).map(move |patch| version(minor, patch))).collect();
    let pairs = versions.iter().flat_map(|from| versions.iter().map(|to| (*from, *to)));
    // Some go back or skip a minor, as no real edge does.
    let edges = pairs.filter_map(|(from, to)| {
        let odds = if from < to && to.minor <= from.minor.next() { 0.45 } else { 0.02 };
        (rng.f32() < odds).then(|| Edge { from, to, is_risky: rng.f32() < 0.3 })
    });
    edges.collect()
}

fn random_settings(rng: &mut Rng) -> Value {
    let action = |rng: &mut Rng| if rng.u8(..4) == 0 { "deny" } else { "warn" };
    json!({
        "onUnverified": action(rng),
        "rules": {"upgrade-risk": action(rng), "pool-matches-cluster": action(rng)},
        "pools": {"maxMinorsBehind": {"hypershift": rng.u32(1..=3), "rosa": rng.u32(1..=2)}},
        "releases": {"minimum": format!("4.{}", rng.u32(14..=17)), "maximum": format!("4.{}", rng.u32(20..=23))},
        "versionGate": {"allowAlwaysAcknowledge": rng.bool()},
    })
}

/// A control plane, and then its pools.
fn random_cluster(name: &str, rng: &mut Rng) -> Vec<Value> {
    let (minor, is_rosa) = (rng.u32(16..=20), rng.u8(..3) == 0);
    let running = version(minor, rng.u32(..PATCHES));
    let mut own =
        if is_rosa { rosa(name, &running.to_string()) } else { cluster(name, &running.to_string()) };
    let traits = match is_rosa {
        true => vec![json!({"spec": {"versionGate": rng.choice(["Acknowledge", "AlwaysAcknowledge"])}})],
        false => vec![
            held(),
            json!({"spec": {"networking": {"networkType": "OpenShiftSDN"}}}),
            json!({"metadata": {"annotations": {"hypershift.openshift.io/force-upgrade-to": image("4.15.0")}}}),
        ],
    };
    own = traits.iter().filter(|_| rng.u8(..8) == 0).fold(own, merge);
    if let Some(group) = rng.choice(["stable", "fast", ""]).filter(|group| !group.is_empty()) {
        own["spec"]["channel"] = format!("{group}-4.{minor}").into();
    }
    let pools = (0..rng.u8(..4)).map(|index| {
        let at = version((minor - rng.u32(..5)).max(14), rng.u32(..PATCHES)).min(running).to_string();
        let pool_name = format!("{name}-{index}");
        if is_rosa { rosa_pool(name, &pool_name, Some(&at)) } else { pool(name, &pool_name, &at) }
    });
    [own].into_iter().chain(pools).collect()
}

fn read(object: &Value) -> Box<dyn Object> {
    KINDS.iter().find(|kind| object["kind"] == kind.name).unwrap().read(object)
}

fn running(object: &Value) -> Version {
    let fields = ["/status/version/desired/version", "/status/version", "/spec/version"];
    version_in(fields.iter().find_map(|field| object.pointer(field)).unwrap())
}

/// Applies a step, fails if it is denied, and gives the object once its controller has finished.
fn apply(step: &Value, old: &Value, settings: &Settings, inventory: &Inventory) -> Value {
    let mut new = old.clone();
    for change in list(&step["changes"]) {
        let keys: Vec<_> = text(&change["field"]).splitn(3, '.').collect();
        new = merge(new, &keys.into_iter().rfold(change["value"].clone(), |value, key| json!({key: value})));
    }
    let (before, after) = (read(old), read(&new));
    let request = Request {
        object: after.as_ref(),
        old: Some(before.as_ref()),
        version: after.kind().versions[0],
        namespace: "clusters",
        requester: None,
        dry_run: false,
        offline: None,
    };
    let decisions = review(request, settings, inventory, SystemTime::UNIX_EPOCH);
    assert!(!decisions.iter().any(|decision| decision.denies), "{step:#} gets {decisions:#?}");
    assert_eq!(
        (running(old), after.named_version(settings)),
        (version_in(&step["from"]), Some(version_in(&step["to"])))
    );
    match text(&step["kind"]) {
        "HostedCluster" => merge(new, &json!({"status": cluster("", text(&step["to"]))["status"]})),
        "ROSAMachinePool" => new,
        _ => merge(new, &json!({"status": {"version": step["to"]}})),
    }
}

/// Whether any chain of legal updates takes this version to the next minor.
fn leads_on(edges: &[Edge], from: Version) -> bool {
    let mut legal =
        edges.iter().filter(|it| it.from == from && from < it.to && it.to.minor <= from.minor.next());
    legal.any(|edge| edge.to.minor > from.minor || leads_on(edges, edge.to))
}

/// For each route, by trying them all: its risky steps, its steps, whether it is a dead end, and its end.
fn every_route(
    edges: &[Edge],
    from: Version,
    target: u32,
) -> Vec<(usize, usize, bool, std::cmp::Reverse<Version>)> {
    let (mut found, mut ends) = (Vec::new(), vec![(from, 0)]);
    for steps in 0.. {
        let arrived = ends.iter().filter(|(at, _)| at.minor == version(target, 0).minor);
        found.extend(
            arrived.map(|(at, risky)| (*risky, steps, !leads_on(edges, *at), std::cmp::Reverse(*at))),
        );
        let onward = |&(at, risky): &(Version, usize)| {
            let legal = edges
                .iter()
                .filter(move |edge| edge.from == at && at < edge.to && edge.to.minor <= at.minor.next());
            legal.map(move |edge| (edge.to, risky + usize::from(edge.is_risky)))
        };
        ends = ends.iter().flat_map(onward).collect();
        ends.sort_unstable();
        ends.dedup();
        if ends.is_empty() {
            break;
        }
    }
    found
}

/// The fewest upgrades that keep a pool within `lag` of a control plane's `stops`, and end it on the last.
fn fewest_upgrades(pool: Version, stops: &[Version], lag: u32) -> usize {
    let [at, rest @ ..] = stops else { return 0 };
    let Some(next) = rest.first() else { return usize::from(pool != *at) };
    let stay = (next.minor.above(pool.minor) <= lag).then(|| fewest_upgrades(pool, rest, lag));
    stay.unwrap_or(usize::MAX).min(1 + fewest_upgrades(*at, rest, lag))
}

#[test]
fn plans_are_accepted_and_as_short_as_can_be() {
    let mut seen = HashMap::<String, usize>::new();
    for seed in 0..SEEDS {
        let rng = &mut Rng::with_seed(seed);
        let (edges, settings_json, target) = (random_edges(rng), random_settings(rng), rng.u32(18..=21));
        let clusters: Vec<_> =
            (0..CLUSTERS).map(|index| random_cluster(&format!("c{index:02}"), rng)).collect();
        let range = operator("4.14", &format!("4.{}", rng.u32(19..=24)));
        let written = edges
            .iter()
            .map(|edge| format!("{}{}{} ", edge.from, if edge.is_risky { '?' } else { '>' }, edge.to));
        let site = Site::new(&clusters.concat(), &graph(&written.collect::<String>()));
        site.write("operator.json", range.to_string()).settings(settings_json.clone());
        let settings = cluster_lifecycle_engine::settings::parse(&settings_json).unwrap();

        for (objects, planned) in clusters.iter().zip(site.plan(&format!("4.{target}")).clusters()) {
            println!("seed {seed}: {}", course(&planned));
            let mut inventory = Inventory::default();
            inventory.insert("hypershift", read(&range));
            objects.iter().for_each(|object| inventory.insert("clusters", read(object)));
            let (mut now, steps) = (objects.clone(), list(&planned["steps"]));
            for step in steps {
                let object =
                    now.iter_mut().find(|object| object["metadata"]["name"] == step["name"]).unwrap();
                *object = apply(step, object, &settings, &inventory);
                inventory.insert("clusters", read(object));
                assert!(now.iter().all(|pool| running(pool) <= running(&now[0])), "a pool is ahead");
            }
            *seen.entry(text(&planned["state"]).into()).or_default() += 1;

            let start = running(&objects[0]);
            let best = every_route(&edges, start, target).into_iter().min();
            if planned["state"] != "ready" {
                assert!(best.is_some() || steps.is_empty(), "steps with no route");
                let says_no_route = planned["blockers"].to_string().contains("no route");
                assert_eq!(says_no_route, best.is_none() && start < version(target, 0));
                continue;
            }
            assert_ne!(now[0]["spec"]["versionGate"], "Acknowledge", "an acknowledgement is left behind");
            let of = |object: &Value| {
                let upgrades = steps.iter().filter(|step| step["from"] != step["to"]);
                Vec::from_iter(upgrades.filter(|step| step["name"] == object["metadata"]["name"]))
            };
            let (hops, end) = (of(&objects[0]), running(&now[0]));
            let edge = |hop: &&Value| {
                edges.iter().find(|it| (it.from, it.to) == (version_in(&hop["from"]), version_in(&hop["to"])))
            };
            assert!(
                hops.iter()
                    .all(|hop| edge(hop).is_some_and(|edge| edge.is_risky != list(&hop["risks"]).is_empty()))
            );
            if start < version(target, 0) {
                let risky = hops.iter().filter(|hop| !list(&hop["risks"]).is_empty()).count();
                assert_eq!(Some((risky, hops.len(), !leads_on(&edges, end), std::cmp::Reverse(end))), best);
            }
            let stops: Vec<_> =
                [start].into_iter().chain(hops.iter().map(|hop| version_in(&hop["to"]))).collect();
            let lags = &settings.max_minors_behind;
            let lag = if planned["kind"] == "HostedCluster" { lags.hypershift } else { lags.rosa };
            for (before, after) in objects.iter().zip(&now).skip(1) {
                assert_eq!(
                    (running(after), of(before).len()),
                    (end, fewest_upgrades(running(before), &stops, lag))
                );
            }
        }
    }
    assert!(["ready", "blocked", "done"].iter().all(|state| seen.get(*state) > Some(&50)), "{seen:?}");
}
