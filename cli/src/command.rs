//! `cluster-lifecycle-check`: its arguments and exit codes.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser};
use cluster_lifecycle_engine::rules::{RULES, Rule};
use cluster_lifecycle_engine::settings::Settings;

use crate::base::Base;
use crate::collection::Collection;
use crate::report::{Format, Report, printable};
use crate::source::STDIN;
use crate::walk::Walker;
use crate::{check, report, settings};

const DENIED: u8 = 1;
const BAD_INPUT: u8 = 2;

/// Gives the verdicts of cluster-lifecycle-policy on HyperShift, ROSA and Cluster API manifests, with no cluster.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exits with 0 if nothing is denied, 1 if something is, and 2 if the input or the call is wrong."
)]
struct Arguments {
    /// Files and folders to check, or - for standard input
    #[arg(value_name = "PATH", required_unless_present = "explain")]
    paths: Vec<PathBuf>,
    /// Judge the change since this Git revision
    #[arg(long, value_name = "GIT-REF")]
    base: Option<String>,
    /// Earlier versions and other objects, such as the output of kubectl get -o yaml; wins over --base
    #[arg(long, value_name = "PATH")]
    previous: Vec<PathBuf>,
    /// The policy's settings, bare or as a ClusterAdmissionPolicy
    #[arg(long, value_name = "PATH")]
    settings: Option<PathBuf>,
    /// The namespace of objects that name none
    #[arg(long, short, default_value = "default", value_parser = NonEmptyStringValueParser::new())]
    namespace: String,
    /// Pass over what matches in folders, written as in .gitignore
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,
    /// Deny what cannot be checked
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
    run(&Arguments::parse()).unwrap_or_else(|error| {
        // There is nowhere left to report a failure to write this.
        let _ = writeln!(std::io::stderr(), "error: {}", printable(&format!("{error:#}")));
        BAD_INPUT.into()
    })
}

fn run(arguments: &Arguments) -> Result<ExitCode> {
    if let Some(rule) = arguments.explain.as_deref().and_then(Rule::find) {
        report::to_stdout(|out| out.write_all(rule.reference().as_bytes()))?;
        return Ok(ExitCode::SUCCESS);
    }
    let inputs = arguments.paths.iter().chain(&arguments.previous).chain(&arguments.settings);
    ensure!(
        inputs.filter(|path| *path == Path::new(STDIN)).count() <= 1,
        "standard input can be read only once"
    );

    let settings = arguments.settings.as_deref().map(settings::read).transpose()?.unwrap_or_default();
    // The checker always knows less than the cluster, so the policy's onUnverified does not carry over.
    let settings = Settings { deny_unverified: arguments.strict, ..settings };
    let (walker, namespace) = (Walker::new(&arguments.exclude).context("--exclude")?, &arguments.namespace);
    let base =
        arguments.base.as_deref().map(|revision| Base::read(revision, &arguments.paths, &walker, namespace));
    let base = base.transpose()?.unwrap_or_default();
    let current = Collection::read(walker.walk_all(&arguments.paths), namespace);
    let previous = Collection::read(Walker::new(&[])?.walk_all(&arguments.previous), namespace);

    let report = Report {
        objects: current.manifests().filter(|manifest| manifest.object().is_some()).count(),
        findings: check::findings(&current, &previous, &base, &settings),
        notes: current.notes.iter().chain(&previous.notes).chain(&base.notes).collect(),
        problems: current.problems.iter().chain(&previous.problems).collect(),
    };
    report.print(arguments.format)?;
    Ok(if !report.problems.is_empty() {
        BAD_INPUT.into()
    } else if report.findings.iter().any(|finding| finding.decision.denies) {
        DENIED.into()
    } else {
        ExitCode::SUCCESS
    })
}
