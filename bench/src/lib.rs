//! `make bench`: prints the figures of `docs/performance.md`, and fails if one misses its target.

mod checker;
mod fuel;
pub mod hostile;
mod latency;
pub mod meter;

use anyhow::{Result, ensure};
use serde_json::Value;

use testbed::files::{files_in, in_project, read_document, stem};
use testbed::programs::{make, run};

#[derive(Default)]
struct Targets {
    missed: Vec<String>,
}

impl Targets {
    fn check(&mut self, holds: bool, target: impl Into<String>) {
        self.missed.extend((!holds).then(|| target.into()));
    }
}

pub fn all() -> Result<()> {
    run(make("policy.wasm").arg("empty-policy.wasm"))?;
    let read = |path: &std::path::PathBuf| Ok((stem(path), read_document(path)?));
    let requests: Vec<(String, Value)> =
        files_in(&in_project("bench/requests"))?.iter().map(read).collect::<Result<_>>()?;
    let targets = &mut Targets::default();
    fuel::requests(&requests, targets)?;
    fuel::fleet(targets)?;
    fuel::worst_inputs(targets)?;
    checker::growth(targets)?;
    latency::through_policy_server(&requests, targets)?;
    ensure!(targets.missed.is_empty(), "missed targets:\n{}", targets.missed.join("\n"));
    println!("\nEvery target that was measured holds.");
    Ok(())
}

fn heading(title: &str, columns: &[&str]) {
    println!("\n## {title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

/// The value that this share of the samples lies at or below.
fn quantile(samples: &[f64], share: f64) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).round() as usize]
}
