//! `cluster-lifecycle-check`: its arguments and exit codes.

use std::process::ExitCode;

use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use cluster_lifecycle_engine::judge::RULES;

use crate::exit::{BAD_INPUT, bad_input};
use crate::graph::{Graph, GraphFiles, name_digests};
use crate::inputs::Inputs;
use crate::judge::check;
use crate::judge::world::World;
use crate::paths::name_of;
use crate::report::{self, Format, Report, printable};

const DENIED: u8 = 1;

/// Gives the verdicts of cluster-lifecycle-policy on HyperShift, ROSA and Cluster API manifests.
#[derive(Parser)]
#[command(
    name = "cluster-lifecycle-check",
    version,
    after_help = "Exits with 0 if nothing is denied, 1 if something is, and 2 if the input or the call is wrong."
)]
struct Arguments {
    /// Judge the change since the merge base of this Git revision and HEAD
    #[arg(long, value_name = "GIT-REF", requires = "paths")]
    base: Option<String>,
    #[command(flatten)]
    inputs: Inputs,
    #[command(flatten)]
    graphs: GraphFiles,
    /// Fail if anything was not checked, or no object was found
    #[arg(long)]
    strict: bool,
    /// How to write the findings
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Describe a rule, with an example and its fix
    #[arg(long, value_name = "RULE", conflicts_with = "paths", hide_possible_values = true,
          value_parser = PossibleValuesParser::new(RULES.iter().map(|rule| rule.id)))]
    explain: Option<String>,
}

pub fn main() -> ExitCode {
    run(&Arguments::parse()).unwrap_or_else(bad_input)
}

fn run(arguments: &Arguments) -> Result<ExitCode> {
    let Arguments { inputs, explain, .. } = arguments;
    let said = if let Some(rule) = RULES.iter().find(|rule| Some(rule.id) == explain.as_deref()) {
        rule.reference()
    } else if !inputs.paths.is_empty() || inputs.connection.live {
        return check(arguments);
    } else if let Some(path) = inputs.settings.as_ref().filter(|_| inputs.previous.is_empty()) {
        inputs.read_settings()?;
        format!("{}: the settings are valid. No object was checked.\n", printable(&name_of(path)))
    } else {
        Arguments::command()
            .error(ErrorKind::MissingRequiredArgument, "name a <PATH> to check, or pass --live")
            .exit()
    };
    report::to_stdout(|out| out.write_all(said.as_bytes()))?;
    Ok(ExitCode::SUCCESS)
}

fn check(Arguments { base, inputs, graphs, strict, format, .. }: &Arguments) -> Result<ExitCode> {
    let replies = graphs.read()?;
    let graph = (!replies.is_empty()).then(|| Graph::new(&replies));
    let (mut read, mut gaps) = inputs.read(base.as_deref())?;
    name_digests(&replies, &mut read.settings);
    // The checker always knows less than the cluster, so the policy's onUnverified does not carry over.
    read.settings.deny_unverified = *strict;
    let world = World::new(&read);
    gaps.add(&world);
    let report = Report::new(check::verdicts(&read, &world, graph.as_ref())?, gaps, read.compares);
    report.print(*format)?;

    let (is_empty, has_gaps) = (report.objects.total() == 0, !report.gaps.not_checked.is_empty());
    let code = if !report.gaps.problems.is_empty() || is_empty && has_gaps {
        BAD_INPUT.into()
    } else if report.denies() || *strict && (is_empty || has_gaps) {
        DENIED.into()
    } else {
        ExitCode::SUCCESS
    };
    // The process is about to end, so only the copy of the base needs removing. Freeing a fleet takes time.
    drop(report);
    std::mem::forget(world);
    read.base = None;
    std::mem::forget(read);
    Ok(code)
}
