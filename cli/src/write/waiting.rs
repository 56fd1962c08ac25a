//! Holds a step back until the last one has finished, and until a person has acknowledged its gate.

use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};
use cluster_lifecycle_engine::model::Minor;
use humantime::{format_duration, format_rfc3339_seconds};

use super::wave::{Verdict, Wave, version_of};
use crate::changes::ObjectChange;
use crate::git::Repository;
use crate::plan::{Fleet, Outcome};
use crate::sources::ages::{Age, Ages};
use crate::sources::{Arguments, Inputs};

const DEFAULT_SOAK: Duration = Duration::from_hours(24);
const LONGEST_SOAK: Duration = Duration::from_hours(24 * 366);

#[derive(clap::Args)]
pub struct Pace {
    /// How long after the commit of one step the next may be written. The default is 24h, or with --live or
    /// --previous, no longer than the step takes
    #[arg(long, value_name = "DURATION", requires = "write", value_parser = duration)]
    soak: Option<Duration>,
    /// Acknowledge ROSA's version gate for this minor, such as 4.20. Repeat this for each minor
    #[arg(long, value_name = "MINOR", requires = "write", value_delimiter = ',', value_parser = minor)]
    acknowledge: Vec<String>,
}

fn duration(text: &str) -> Result<Duration, String> {
    let duration =
        humantime::parse_duration(text).map_err(|why| format!("{why}; give one such as 24h or 7d"))?;
    if duration > LONGEST_SOAK { Err("it is past the limit of a year".into()) } else { Ok(duration) }
}

fn minor(text: &str) -> Result<String, &'static str> {
    Minor::parse(text).map(|minor| minor.to_string()).ok_or("give an OpenShift minor, such as 4.20")
}

impl Pace {
    /// Makes each turn wait whose step is not due yet.
    pub fn hold_back(
        &self,
        wave: &mut Wave,
        fleet: &Fleet,
        (arguments, inputs): (&Arguments, &Inputs),
        repository: Option<&Repository>,
    ) -> Result<()> {
        // Each object of the paths whose age counts, with its turn and the time that it has to soak.
        let mut soaking = Vec::new();
        for (index, turn) in wave.turns.iter_mut().enumerate().filter(|(_, turn)| turn.is_due()) {
            let members: Vec<_> = turn.plan.members.iter().map(|id| fleet.change_of(*id)).collect();
            if let Some(why) = members.iter().find_map(|member| not_applied(member, fleet.is_live)) {
                turn.verdict = Verdict::Waiting(why);
                continue;
            }
            let is_observed = turn.plan.is_observed;
            turn.is_watched = is_observed && members.iter().all(|it| it.in_dump.is_some() || !it.is_in_paths);
            for member in members.iter().filter(|member| member.is_in_paths) {
                let is_observed = is_observed && member.in_dump.is_some();
                let soak = self.soak.unwrap_or(if is_observed { Duration::ZERO } else { DEFAULT_SOAK });
                soaking.push((index, member.manifest, soak));
            }
        }
        let longest = soaking.iter().map(|(.., soak)| *soak).max().filter(|soak| !soak.is_zero());
        let mut youngest = vec![(Age::Old, Duration::ZERO); wave.turns.len()];
        if longest.is_some() || repository.is_some() && !soaking.is_empty() {
            let repository = repository.context(
                "outside a Git repository, nothing tells when the last step was made; pass --live, or --soak 0s",
            )?;
            let manifests: Vec<_> = soaking.iter().map(|(_, manifest, _)| *manifest).collect();
            let ages = Ages { inputs, arguments, repository, version_of };
            let ages = ages.of(&manifests, longest.map(|soak| fleet.now - soak))?;
            for ((turn, _, soak), age) in soaking.into_iter().zip(ages) {
                if age == Age::Uncommitted || !soak.is_zero() {
                    youngest[turn] = youngest[turn].max((age, soak));
                }
            }
        }
        for (turn, (age, soak)) in wave.turns.iter_mut().zip(youngest).filter(|(turn, _)| turn.is_due()) {
            if let Some(why) = too_young(age, soak).or_else(|| self.unacknowledged(&turn.plan)) {
                turn.verdict = Verdict::Waiting(why);
            }
        }
        Ok(())
    }

    fn unacknowledged(&self, plan: &Outcome) -> Option<String> {
        plan.next_steps().iter().find_map(|step| {
            let edit = step.changes.iter().find(|edit| edit.acknowledges.is_some())?;
            let (minor, note) = (step.to.minor(), edit.note.as_deref().unwrap_or_default());
            let gate = note.split(';').next().unwrap_or_default();
            let why = format!(
                "a person has to acknowledge the version gate {gate}; then pass --acknowledge {minor}"
            );
            (!self.acknowledge.contains(&minor)).then_some(why)
        })
    }

    /// What the clusters that were just written have to wait for.
    pub fn wait(&self, wave: &Wave) -> String {
        let has_dumps = wave.due().all(|turn| turn.is_watched);
        let after = |soak| format!("{} after the commit", spelled(soak));
        match (self.soak.filter(|soak| !soak.is_zero()), has_dumps) {
            (Some(soak), true) => format!("once this one has finished, and at least {}", after(soak)),
            (None, true) => "once this one has finished".into(),
            (None, false) if self.soak.is_some() => {
                "at once, so let this one finish before you run this again".into()
            }
            (soak, false) => after(soak.unwrap_or(DEFAULT_SOAK)),
        }
    }
}

/// Whole hours are written as `--soak` usually has them, as in `24h`.
fn spelled(soak: Duration) -> String {
    match soak.as_secs() {
        seconds if seconds % 3600 == 0 => format!("{}h", seconds / 3600),
        _ => format_duration(soak).to_string(),
    }
}

/// Why Git is ahead of the live cluster, if it is.
fn not_applied(member: &ObjectChange, is_live: bool) -> Option<String> {
    let object = || format!("the {} {}", member.manifest.kind.name, member.manifest.name);
    match member.in_dump {
        Some(live) if version_of(live) != version_of(member.manifest) => {
            Some(format!("the live cluster does not have the version that Git gives {} yet", object()))
        }
        None if is_live && member.is_in_paths => {
            Some(format!("the live cluster does not have {} yet", object()))
        }
        _ => None,
    }
}

fn too_young(age: Age, soak: Duration) -> Option<String> {
    let due = |time: SystemTime| {
        // A commit may bear any date, and one past the year 9999 cannot be written.
        let latest = SystemTime::now() + 2 * LONGEST_SOAK;
        format_rfc3339_seconds(time.min(latest) + soak)
    };
    match age {
        Age::Old => None,
        Age::Uncommitted => Some("its version is not committed yet; commit it first".into()),
        Age::CommittedAt(time) => Some(format!(
            "its version soaks until {}, which is {} after its commit",
            due(time),
            spelled(soak)
        )),
        Age::AtLeastSince(time) => Some(format!(
            "this clone is too shallow to tell how long its version has soaked; fetch the history, or wait until {}",
            due(time)
        )),
    }
}
