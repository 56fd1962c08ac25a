//! `cluster-lifecycle-check`.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::builder::PossibleValuesParser;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser, ValueEnum};
use cluster_lifecycle_engine::model::UpdateGraph;

use crate::changes::Changes;
use crate::check::{Format, Judge, PAGES, Page, Report, refusals};
use crate::console::{BAD_INPUT, bad_input, printable, to_stdout};
use crate::graph::{Graph, GraphFiles, name_digests};
use crate::sources::{self, Inputs};
use crate::system::paths::name_of;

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
    #[arg(long, value_name = "GIT-REF", requires = "paths", overrides_with = "base")]
    base: Option<String>,
    #[command(flatten)]
    sources: sources::Arguments,
    #[command(flatten)]
    graphs: GraphFiles,
    /// A file or folder of CRDs that objects must fit. Repeat this for each
    #[arg(long, value_name = "PATH", requires = "paths")]
    crds: Vec<PathBuf>,
    /// Fail if anything was not checked, or no object was found
    #[arg(long)]
    strict: bool,
    /// How to write the findings
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
    /// Write the findings to a file too, as in sarif=findings.sarif. Repeat this for each file
    #[arg(long, value_name = "FORMAT=FILE", value_parser = format_and_file)]
    output: Vec<(Format, PathBuf)>,
    /// Describe a rule, with an example and its fix
    #[arg(long, value_name = "RULE", conflicts_with = "paths", hide_possible_values = true,
          value_parser = PossibleValuesParser::new(PAGES.iter().map(|page| page.id)))]
    explain: Option<String>,
}

fn format_and_file(text: &str) -> Result<(Format, PathBuf), String> {
    let (format, file) =
        text.split_once('=').ok_or("write a format, = and a file, as in sarif=findings.sarif")?;
    Ok((Format::from_str(format, false)?, file.into()))
}

pub fn main() -> ExitCode {
    run(Arguments::parse()).unwrap_or_else(bad_input)
}

fn run(arguments: Arguments) -> Result<ExitCode> {
    let Arguments { sources, explain, .. } = &arguments;
    let said = if let Some(Page { text, .. }) = PAGES.iter().find(|page| Some(page.id) == explain.as_deref())
    {
        text.clone()
    } else if !sources.paths.is_empty() || sources.connection.live {
        return check(arguments);
    } else if !sources.settings.is_empty() && sources.previous.is_empty() {
        sources.read_settings()?;
        let names: Vec<_> = sources.settings.iter().map(|path| printable(&name_of(path))).collect();
        format!("{}: the settings are valid. No object was checked.\n", names.join(", "))
    } else {
        Arguments::command()
            .error(ErrorKind::MissingRequiredArgument, "name a <PATH> to check, or pass --live")
            .exit()
    };
    to_stdout(|out| out.write_all(said.as_bytes()))?;
    Ok(ExitCode::SUCCESS)
}

/// Reads the sources, renders them, pairs the objects into changes, judges those, and prints the report.
fn check(
    Arguments { base, mut sources, graphs, crds, strict, format, output, .. }: Arguments,
) -> Result<ExitCode> {
    let replies = graphs.read_and_take_from(&mut sources.paths)?;
    ensure!(
        !sources.paths.is_empty() || sources.connection.live,
        "every path is an update graph; name the manifests too"
    );
    let graph = (!replies.is_empty()).then(|| Graph::new(&replies));
    let graph = graph.as_ref().map(|graph| graph as _);
    let mut inputs = sources.read(base.as_deref())?;
    if sources.connection.live && !sources.paths.is_empty() {
        sources::crds::add_live(&mut inputs, &sources.connection)?;
    }
    name_digests(&replies, &mut inputs.settings);
    // The checker always knows less than the cluster, so the policy's onUnverified does not carry over.
    inputs.settings.deny_unverified = strict;
    // Only by rendering a root can we tell that nothing in it goes unchecked.
    if strict {
        inputs.render_all()?
    } else {
        refusals::render_what_is_named(&mut inputs)?;
        render_what_rules_look_up(&mut inputs, graph)?
    }

    let changes = Changes::new(&inputs);
    let mut findings = Judge::new(&inputs, &changes, graph).findings()?;
    let notes = refusals::add_to(&mut findings, &inputs, &changes, &crds)?;
    let mut report = Report::new(&inputs, &changes, findings);
    report.caveats.notes.extend(notes);
    report.print(format)?;
    for (format, path) in &output {
        write_file(&report, *format, path).with_context(|| format!("--output {}", name_of(path)))?;
    }

    let code = exit_code(&report, strict);
    drop(report);
    std::mem::forget(changes);
    inputs.finish();
    Ok(code)
}

/// What one lookup finds may lead to another, so this goes on until no more roots are wanted.
fn render_what_rules_look_up(inputs: &mut Inputs, graph: Option<&(dyn UpdateGraph + Sync)>) -> Result<()> {
    while inputs.revisions.postponed() > 0 {
        let wanted = Judge::new(inputs, &Changes::new(inputs), graph).wanted();
        if !inputs.render_wanted(&wanted)? {
            break;
        }
    }
    Ok(())
}

fn write_file(report: &Report, format: Format, path: &Path) -> Result<()> {
    let mut file = BufWriter::new(anstream::StripStream::new(File::create(path)?));
    report.write(format, &mut file)?;
    Ok(file.flush()?)
}

fn exit_code(report: &Report, is_strict: bool) -> ExitCode {
    if !report.caveats.errors.is_empty() {
        BAD_INPUT.into()
    } else if report.denies() || is_strict && (report.is_empty() || !report.caveats.not_checked.is_empty()) {
        DENIED.into()
    } else {
        ExitCode::SUCCESS
    }
}
