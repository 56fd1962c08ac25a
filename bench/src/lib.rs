//! `make bench`: prints the figures of `docs/performance.md`, and fails if one misses its target.

mod built;
mod checker;
pub mod fleet;
pub mod fuel;
pub mod hostile;
mod latency;
pub mod meter;
mod planner;
mod releases;
mod schemas;
mod sites;
mod timing;
mod workload;

use anyhow::{Result, ensure};
use clap::ValueEnum;

#[derive(Clone, Copy, ValueEnum)]
pub enum Part {
    /// The module's fuel, memory and size
    Fuel,
    /// The checker's time and memory
    Checker,
    /// The planner's time and memory
    Planner,
    /// Time through policy-server
    Latency,
}

#[derive(Default)]
pub struct Targets {
    missed: Vec<String>,
}

impl Targets {
    /// Takes a measurement, and fails with every target that it missed.
    pub fn hold(measure: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let mut targets = Self::default();
        measure(&mut targets)?;
        ensure!(targets.missed.is_empty(), "missed targets:\n{}", targets.missed.join("\n"));
        Ok(())
    }

    fn check(&mut self, holds: bool, target: impl Into<String>) {
        self.missed.extend((!holds).then(|| target.into()));
    }
}

pub fn run(parts: &[Part]) -> Result<()> {
    Targets::hold(|targets| parts.iter().try_for_each(|part| part.measure(targets)))?;
    println!("\nEvery target that was measured holds.");
    Ok(())
}

impl Part {
    fn measure(self, targets: &mut Targets) -> Result<()> {
        match self {
            Self::Fuel => {
                fuel::requests(targets)?;
                fleet::node_pools(targets)?;
                fleet::machine_deployments(targets)?;
                fleet::hosted_clusters(targets)?;
                fuel::worst_inputs(targets)
            }
            Self::Checker => {
                let checker = built::Checker::build()?;
                checker::all(&checker, targets)?;
                releases::one_among_many(&checker, targets)?;
                schemas::with_crds(&checker, targets)
            }
            Self::Planner => planner::growth(targets),
            Self::Latency => latency::through_policy_server(targets),
        }
    }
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
