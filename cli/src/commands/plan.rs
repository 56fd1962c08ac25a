//! `cluster-lifecycle-plan`: its arguments and exit codes.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::{ArgGroup, Parser};
use cluster_lifecycle_engine::model::Settings;

use crate::changes::Changes;
use crate::console::{BAD_INPUT, bad_input, say};
use crate::graph::service::Service;
use crate::graph::{Graph, GraphFiles, name_digests};
use crate::plan::{Avoided, Fleet, Format, Goal, GraphLibrary, Outcome, Planner, Releases, Report, Selector};
use crate::plan::{fetch, outcomes, waivers};
use crate::sources;
use crate::system::paths::STDIN;
use crate::write::{self, Pace, Wave, Writer};

const HELD_UP: u8 = 1;

/// Plans the upgrade of HyperShift, ROSA and Cluster API clusters, in steps that cluster-lifecycle-policy accepts.
///
/// Without --to, it lists each cluster and what would hold up its next minor. It changes no cluster, and
/// without --write no file.
#[derive(Parser)]
#[command(
    name = "cluster-lifecycle-plan",
    version,
    group = ArgGroup::new("objects").args(["paths", "live"]).multiple(true).required(true),
    after_help = "Exits with 0 if no cluster is blocked, unknown or refused, 1 if one is, and 2 if the input or the call is wrong."
)]
struct Arguments {
    /// The minor or the version to reach, such as 4.20, 4.20.7 or 1.35, or latest-patch to stay on each minor
    #[arg(long, value_name = "VERSION", value_parser = Goal::parse)]
    to: Option<Goal>,
    #[command(flatten)]
    avoided: Avoided,
    /// Only the clusters with these labels, written as for kubectl, such as 'ring in (0,1),!frozen'
    #[arg(long, short = 'l', value_parser = Selector::parse)]
    selector: Option<Selector>,
    /// Make each cluster's next step in the files of the working tree. Nothing is committed
    #[arg(long, requires = "to", requires = "paths")]
    write: bool,
    #[command(flatten)]
    pace: Pace,
    /// A file or folder of CRDs that the written objects must fit. Repeat this for each
    #[arg(long, value_name = "PATH", requires = "write")]
    crds: Vec<PathBuf>,
    #[command(flatten)]
    graphs: GraphFiles,
    /// Fetch the graphs from here, such as https://api.openshift.com/api/upgrades_info/v1/graph
    #[arg(long, value_name = "URL")]
    update_service: Option<String>,
    /// How long to wait for each graph from the update service
    #[arg(long, value_name = "SECONDS", default_value_t = 30, value_parser = clap::value_parser!(u16).range(1..))]
    timeout: u16,
    /// For Cluster API, the versions on offer: a list such as [{version: v1.34.1, images: {ubuntu: ami-0134}}]
    #[arg(long, value_name = "FILE", requires = "to")]
    releases: Option<PathBuf>,
    #[command(flatten)]
    sources: sources::Arguments,
    /// How to write the plan
    #[arg(long, value_enum, default_value_t = Format::Text)]
    format: Format,
}

pub fn main() -> ExitCode {
    run(Arguments::parse()).unwrap_or_else(bad_input)
}

fn run(mut arguments: Arguments) -> Result<ExitCode> {
    let connect = |url| Service::new(url, Duration::from_secs(arguments.timeout.into()));
    let service = arguments.update_service.as_deref().map(connect).transpose().context("--update-service")?;
    let mut replies = arguments.graphs.read_and_take_from(&mut arguments.sources.paths)?;
    arguments.check(!replies.is_empty() || service.is_some())?;
    let Arguments { to, avoided, selector, write, pace, crds, releases, sources, format, .. } = arguments;
    let releases = releases.as_deref().map(Releases::read).transpose().context("--releases")?;
    let repository =
        write.then(|| write::repository_of(&sources.paths)).transpose().context("--write")?.flatten();

    let mut inputs = sources.read(None)?;
    if write && sources.connection.live {
        sources::crds::add_live(&mut inputs, &sources.connection)?;
    }
    name_digests(&replies, &mut inputs.settings);
    let changes = Changes::new(&inputs);
    let caveats = &changes.caveats;
    caveats.notes.iter().for_each(|note| say("note", note));
    // What was not read might be a pool, and a plan without it would be wrong.
    if !caveats.errors.is_empty() {
        caveats.errors.iter().for_each(|problem| say("error", &problem.to_string()));
        return Ok(BAD_INPUT.into());
    }

    let mut fleet = Fleet::new(&inputs, &changes, sources.connection.live, selector.unwrap_or_default());
    if let Some(service) = &service {
        fetch(service, &mut fleet, to, &mut replies).context("--update-service")?;
    }
    replies.iter_mut().for_each(|reply| reply.close_off(|release| avoided.has(release)));
    let (graphs, releases) = (&GraphLibrary::new(&replies), releases.as_ref());
    let (clusters, left_out) =
        outcomes(&Planner { fleet: &fleet, graphs, goal: to, avoided: &avoided, releases });
    if let ([], [first, ..]) = (&clusters[..], &caveats.not_checked[..]) {
        bail!("no cluster could be read; first, {first}");
    }
    if clusters.is_empty() && matches!(format, Format::Json) {
        say("note", "found no cluster");
    }
    let not_read = caveats.not_checked.iter().map(|problem| format!("not read: {problem}"));
    let notes = not_read.chain(left_out).collect();
    let Some(goal) = to.filter(|_| write) else {
        let waivers = if to.is_none() { waivers::in_fleet(&fleet) } else { Vec::new() };
        let report = Report { target: to, waivers, notes, clusters };
        report.print(format)?;
        return Ok(exit_code(report.clusters.iter().any(Outcome::is_held_up)));
    };

    let mut wave = Wave::new(clusters, &changes);
    pace.hold_back(&mut wave, &fleet, (&sources, &inputs), repository.as_ref()).context("--write")?;
    let settings = fleet.settings.clone();
    drop(fleet);
    drop(changes);
    // The checker always knows less than the cluster, so the policy's onUnverified does not carry over.
    inputs.settings = Settings { deny_unverified: false, ..settings };
    let graph = (!replies.is_empty()).then(|| Graph::new(&replies));
    let graph = graph.as_ref().map(|graph| graph as _);
    let writer = Writer {
        arguments: &sources,
        inputs: &mut inputs,
        crds: &crds,
        repository: repository.as_ref(),
        graph,
    };
    let edited = writer.write(&mut wave).context("--write")?;
    write::Report { wave: &wave, goal, wait: pace.wait(&wave), notes }.print(format)?;
    if let Some(edited) = edited {
        edited.keep();
    }
    let code = exit_code(wave.is_held_up());
    std::mem::forget(wave);
    inputs.finish();
    Ok(code)
}

fn exit_code(is_held_up: bool) -> ExitCode {
    if is_held_up { HELD_UP.into() } else { ExitCode::SUCCESS }
}

impl Arguments {
    /// Call this once the graphs have been taken out of the paths.
    fn check(&self, has_graphs: bool) -> Result<()> {
        let paths = &self.sources.paths;
        ensure!(
            !paths.is_empty() || self.sources.connection.live && !self.write,
            "every path is an update graph; name the fleet too, or pass --live"
        );
        ensure!(
            !self.write
                || paths
                    .iter()
                    .all(|path| path != Path::new(STDIN)
                        && (path.is_dir() || path.is_file() || !path.exists())),
            "--write edits files, so it cannot take standard input or a pipe"
        );
        match (self.to, self.releases.is_some()) {
            (Some(Goal::OpenShift(_)), _) if !has_graphs => {
                bail!("--to needs update graphs; pass --graph or --update-service")
            }
            (Some(Goal::Kubernetes { .. }), false) => bail!("--to needs --releases for a Kubernetes version"),
            (Some(Goal::LatestPatch), false) if !has_graphs => {
                bail!("--to needs update graphs or releases; pass --graph, --update-service or --releases")
            }
            (Some(goal), _) if self.avoided.has(goal) => {
                bail!("--avoid names {goal}, which is where --to leads")
            }
            _ => Ok(()),
        }
    }
}
