//! Fuel, memory and size, which are the same on every machine.

use anyhow::{Result, ensure};
use testbed::files::in_project;
use testbed::objects::base;
use testbed::wapc::{Call, Module, Response};
use testbed::world::World;

use crate::hostile::{self, Hostile, MAX_FUEL, MAX_MEMORY};
use crate::meter::{Cost, Meter, policy};
use crate::workload::{self, DENIED, MAY_LOOK_UP};
use crate::{Targets, heading};

pub fn requests(targets: &mut Targets) -> Result<()> {
    let (requests, settings) = (workload::requests()?, workload::settings()?);
    let empty = Module::<Meter>::make("empty-policy.wasm")?;
    let verdict = policy().validate_settings(&settings)?;
    ensure!(verdict.valid, "the settings are refused: {verdict:?}");
    let world = World::of(vec![base("supported-versions")]);
    heading("Fuel", &["Request", "Answer", "Lookups", "Memory", "Fuel", "Empty policy", "Ratio"]);
    let mut product = 1.0;
    for (name, request) in &requests {
        let Call { answer, cost: Cost { fuel, memory }, host_calls } =
            policy().validate(request, &settings, &world)?;
        ensure!(
            answer.accepted != DENIED.contains(&name.as_str()) && answer.warnings().is_empty(),
            "{name} got another answer than the one to be measured: {answer:?}"
        );
        let baseline = empty.validate(request, &settings, &world)?.cost.fuel;
        let (ratio, verdict) =
            (fuel as f64 / baseline as f64, if answer.accepted { "accept" } else { "deny" });
        println!(
            "| {name} | {verdict} | {} | {} KiB | {fuel} | {baseline} | {ratio:.2} |",
            host_calls.iter().filter(|call| call.is_lookup()).count(),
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
    targets.check(mean <= 0.65, "a geometric mean of at most 0.65");
    targets.check(size <= 1024 << 10, "policy.wasm of at most 1,024 KiB");
    Ok(())
}

pub fn worst_inputs(targets: &mut Targets) -> Result<()> {
    heading("The worst inputs", &["2 MiB of", "Fuel", "Memory"]);
    for Hostile { name, payload, world, .. } in hostile::all() {
        report_against_limits(name, &policy().validate_bytes(payload, &world)?, targets);
    }
    Ok(())
}

pub(crate) fn report_against_limits(name: &str, call: &Call<Response, Cost>, targets: &mut Targets) {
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
