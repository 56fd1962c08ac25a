//! `cluster-lifecycle-plan`: its arguments and exit codes.

use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::{ArgGroup, Parser};

use crate::changes::Changes;
use crate::console::{BAD_INPUT, bad_input, say};
use crate::graph::service::Service;
use crate::graph::{GraphFiles, Target, name_digests};
use crate::plan::waivers;
use crate::plan::{Fleet, Format, GraphLibrary, Planner, Report, State, fetch, outcomes};
use crate::sources;

const HELD_UP: u8 = 1;

/// Plans the upgrade of HyperShift and ROSA clusters, in steps that cluster-lifecycle-policy accepts.
///
/// Without --to, it lists each cluster and what would hold up its next minor. It changes nothing.
#[derive(Parser)]
#[command(
    name = "cluster-lifecycle-plan",
    version,
    group = ArgGroup::new("objects").args(["paths", "live"]).multiple(true).required(true),
    after_help = "Exits with 0 if no cluster is blocked or unknown, 1 if one is, and 2 if the input or the call is wrong."
)]
struct Arguments {
    /// The minor or the version to reach, such as 4.20 or 4.20.7
    #[arg(long, value_name = "VERSION", value_parser = Target::parse)]
    to: Option<Target>,
    #[command(flatten)]
    graphs: GraphFiles,
    /// Fetch the graphs from here, such as https://api.openshift.com/api/upgrades_info/v1/graph
    #[arg(long, value_name = "URL")]
    update_service: Option<String>,
    /// How long to wait for each graph from the update service
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u16).range(1..))]
    timeout: u16,
    #[command(flatten)]
    sources: sources::Arguments,
    /// How to write the plan
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub fn main() -> ExitCode {
    run(&mut Arguments::parse()).unwrap_or_else(bad_input)
}

fn run(
    Arguments { to, graphs, update_service, timeout, sources, format }: &mut Arguments,
) -> Result<ExitCode> {
    let connect = |url| Service::new(url, Duration::from_secs((*timeout).into()));
    let service = update_service.as_deref().map(connect).transpose().context("--update-service")?;
    let mut replies = graphs.read_and_take_from(&mut sources.paths)?;
    ensure!(
        !sources.paths.is_empty() || sources.connection.live,
        "every path is an update graph; name the fleet too, or pass --live"
    );
    ensure!(
        to.is_none() || !replies.is_empty() || service.is_some(),
        "--to needs update graphs; pass --graph or --update-service"
    );
    let mut inputs = sources.read(None)?;
    name_digests(&replies, &mut inputs.settings);
    let changes = Changes::new(&inputs);
    let caveats = &changes.caveats;
    caveats.notes.iter().for_each(|note| say("note", note));
    // What was not read might be a pool, and a plan without it would be wrong.
    if !caveats.errors.is_empty() {
        caveats.errors.iter().for_each(|problem| say("error", &problem.to_string()));
        return Ok(BAD_INPUT.into());
    }

    let mut fleet = Fleet::new(&inputs, &changes, sources.connection.live);
    if let Some(service) = &service {
        fetch(service, &mut fleet, *to, &mut replies).context("--update-service")?;
    }
    let (clusters, left_out) =
        outcomes(&Planner { fleet: &fleet, graphs: &GraphLibrary::new(&replies), target: *to });
    if let ([], [first, ..]) = (&clusters[..], &caveats.not_checked[..]) {
        bail!("no cluster could be read; first, {first}");
    }
    if clusters.is_empty() && matches!(format, Format::Json) {
        say("note", "found no cluster");
    }
    let not_read = caveats.not_checked.iter().map(|problem| format!("not read: {problem}"));
    let waivers = if to.is_none() { waivers::in_fleet(&fleet) } else { Vec::new() };
    let report = Report { target: *to, waivers, notes: not_read.chain(left_out).collect(), clusters };
    report.print(*format)?;
    let is_held_up = report.clusters.iter().any(|it| matches!(it.state, State::Blocked | State::Unknown));
    Ok(if is_held_up { HELD_UP.into() } else { ExitCode::SUCCESS })
}
