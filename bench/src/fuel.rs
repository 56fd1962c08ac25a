//! Fuel, memory and size, which are the same on every machine.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::hostile::{self, Hostile, MAX_FUEL, MAX_MEMORY};
use crate::meter::{Cost, Meter, policy};
use crate::{Targets, heading};
use testbed::files::{in_project, read_document};
use testbed::objects::{base, merge, patched, release, request};
use testbed::wapc::{Call, Module, Response};
use testbed::world::World;

/// The requests that change a field which a rule compares with other objects.
pub const MAY_LOOK_UP: [&str; 1] = ["rosacontrolplane-gated"];

pub fn requests(requests: &[(String, Value)], targets: &mut Targets) -> Result<()> {
    let empty = Module::<Meter>::make("empty-policy.wasm")?;
    let world = World::of(vec![base("supported-versions")]);
    heading("Fuel", &["Request", "Answer", "Lookups", "Memory", "Fuel", "Empty policy", "Ratio"]);
    let mut product = 1.0;
    for (name, request) in requests {
        let Call { answer, cost: Cost { fuel, memory }, host_calls } =
            policy().validate(request, &json!({}), &world)?;
        let baseline = empty.validate(request, &json!({}), &world)?.cost.fuel;
        let (ratio, verdict) =
            (fuel as f64 / baseline as f64, if answer.accepted { "accept" } else { "deny" });
        println!(
            "| {name} | {verdict} | {} | {} KiB | {fuel} | {baseline} | {ratio:.2} |",
            host_calls.len(),
            memory >> 10
        );
        targets.check(ratio <= 1.0, format!("{name}: at most the empty policy's fuel"));
        targets.check(memory <= 2 << 20, format!("{name}: at most 2 MiB"));
        targets.check(
            host_calls.is_empty() || MAY_LOOK_UP.contains(&name.as_str()),
            format!("{name}: no lookup"),
        );
        product *= ratio;
    }
    let (mean, size) =
        (product.powf(1.0 / requests.len() as f64), std::fs::metadata(in_project("policy.wasm"))?.len());
    println!("\nGeometric mean {mean:.2}. `policy.wasm` is {} KiB.", size >> 10);
    targets.check(mean <= 0.60, "a geometric mean of at most 0.60");
    targets.check(size <= 500 << 10, "policy.wasm of at most 500 KiB");
    Ok(())
}

pub fn fleet(targets: &mut Targets) -> Result<()> {
    // The host drops these two from what it lists.
    let dropped = json!({"managedFields": null, "annotations": {"kubectl.kubernetes.io/last-applied-configuration": null}});
    let stored = read_document(&in_project("bench/requests/nodepool-scale.json"))?["object"].take();
    let stranded = merge(stored, &json!({"metadata": dropped, "status": {"version": "4.15.11"}}));
    let upgrade = request(&patched("hostedcluster", release("4.19.2")), Some(&base("hostedcluster")));

    heading("One cluster's upgrade", &["NodePools in the namespace", "Fuel", "Memory"]);
    for (label, own) in [("three of them its own", 3), ("all its own", usize::MAX)] {
        let mut fuel = Vec::new();
        for count in [500, 5_000] {
            let pool = |index: usize| {
                let cluster = if index < own { "prod".to_owned() } else { format!("other-{}", index / 3) };
                // Listed in no order, as the host does.
                let name = format!("pool-{}", index * 7919 % count);
                merge(
                    stranded.clone(),
                    &json!({"metadata": {"name": name}, "spec": {"clusterName": cluster}}),
                )
            };
            let world = World::of((0..count).map(pool).chain([base("supported-versions")]).collect());
            let call = policy().validate(&upgrade, &json!({}), &world)?;
            ensure!(
                call.answer.denial().starts_with("[stranded-pool] "),
                "the pools were not judged: {:?}",
                call.answer
            );
            report_against_limits(&format!("{count}, {label}"), &call, targets);
            fuel.push(call.cost.fuel);
        }
        targets.check(
            fuel[1] <= 11 * fuel[0],
            format!("5000 pools, {label}: at most 11 times the fuel for 500"),
        );
    }
    Ok(())
}

pub fn worst_inputs(targets: &mut Targets) -> Result<()> {
    heading("The worst inputs", &["2 MiB of", "Fuel", "Memory"]);
    for Hostile { name, payload, world, .. } in hostile::all() {
        report_against_limits(name, &policy().validate_bytes(payload, &world)?, targets);
    }
    Ok(())
}

fn report_against_limits(name: &str, call: &Call<Response, Cost>, targets: &mut Targets) {
    println!(
        "| {name} | {:.1} million | {:.1} MiB |",
        call.cost.fuel as f64 / 1e6,
        call.cost.memory as f64 / f64::from(1 << 20)
    );
    targets.check(
        call.cost.fuel < MAX_FUEL && call.cost.memory < MAX_MEMORY,
        format!("{name}: under 300 million fuel and 64 MiB"),
    );
}
