//! Says what was written, and what each other cluster waits for.

use std::collections::BTreeMap;
use std::io::{self, Write};

use anstyle::AnsiColor;
use cluster_lifecycle_engine::model::upgrade::Edit;
use serde::Serialize;
use serde_json::json;

use super::splice::Splice;
use super::wave::{Turn, Verdict, Wave};
use crate::console::{counted, markdown_text, printable, to_stdout, write_json};
use crate::plan::{Format, Goal, Outcome, State, code, full_name, grouped, labelled, link, write_wrapped};

pub struct Report<'a> {
    pub wave: &'a Wave,
    pub goal: Goal,
    /// When the step after this one is due, as in `24h after the commit`.
    pub wait: String,
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
enum Standing {
    Written,
    Waiting,
    Done,
    Refused,
    Blocked,
    Unknown,
}

impl Standing {
    fn name_and_colour(self) -> (&'static str, AnsiColor) {
        match self {
            Self::Written => ("written", AnsiColor::Green),
            Self::Waiting => ("waiting", AnsiColor::Yellow),
            Self::Done => ("done", AnsiColor::Green),
            Self::Refused => ("refused", AnsiColor::Red),
            Self::Blocked => ("blocked", AnsiColor::Red),
            Self::Unknown => ("unknown", AnsiColor::Red),
        }
    }
}

/// One cluster, in the shape of `--format json`.
#[derive(Serialize)]
struct Cluster<'a> {
    #[serde(flatten)]
    plan: &'a Outcome,
    write: Written<'a>,
}

#[derive(Serialize)]
struct Written<'a> {
    state: Standing,
    reasons: &'a [String],
    edits: Vec<Line<'a>>,
}

/// One field that was changed.
#[derive(Serialize)]
struct Line<'a> {
    kind: &'static str,
    name: &'a str,
    /// The template that this new one was made from.
    #[serde(rename = "copyOf", skip_serializing_if = "Option::is_none")]
    copy_of: Option<&'a str>,
    #[serde(flatten)]
    edit: &'a Edit,
    /// None for a field that follows from another edit.
    file: Option<&'a str>,
}

impl Report<'_> {
    pub fn print(&self, format: Format) -> io::Result<()> {
        let clusters: Vec<_> = self.wave.turns.iter().map(|turn| self.cluster(turn)).collect();
        to_stdout(|out| match format {
            Format::Text => self.text(&clusters, out),
            Format::Markdown => self.markdown(&clusters, out),
            Format::Json => write_json(
                &json!({"clusters": clusters, "errors": self.wave.faults, "notes": self.notes}),
                out,
            ),
        })
    }

    fn cluster<'t>(&'t self, turn: &'t Turn) -> Cluster<'t> {
        let (state, reasons) = match (&turn.verdict, turn.plan.state) {
            (Verdict::Due, _) => (Standing::Written, &[][..]),
            (Verdict::Waiting(why), _) => (Standing::Waiting, std::slice::from_ref(why)),
            (Verdict::Refused(why), _) => (Standing::Refused, std::slice::from_ref(why)),
            (_, State::Blocked) => (Standing::Blocked, &turn.plan.remarks.blockers[..]),
            (_, State::Unknown) => (Standing::Unknown, &turn.plan.remarks.blockers[..]),
            _ => (Standing::Done, &[][..]),
        };
        let line = |object: usize, edit, splice: Option<&'t Splice>| {
            let (manifest, file) =
                (&self.wave.objects[object].manifest, splice.map(|it| it.file.name.as_str()));
            Line { kind: manifest.kind.name, name: &manifest.name, copy_of: None, edit, file }
        };
        let mut edits = Vec::new();
        if turn.is_due() {
            edits.extend(turn.edits.iter().map(|it| line(it.object, &it.edit, it.splices.first())));
            for copy in &turn.copies {
                let lines = copy.edits.iter().map(|edit| line(copy.original, edit, copy.splice.as_ref()));
                edits.extend(lines.map(|line| Line { name: &copy.name, copy_of: Some(line.name), ..line }));
            }
        }
        Cluster { plan: &turn.plan, write: Written { state, reasons, edits } }
    }

    fn text(&self, clusters: &[Cluster], out: &mut dyn Write) -> io::Result<()> {
        for Cluster { plan, write } in clusters.iter().filter(|it| it.write.state == Standing::Written) {
            let heading = format!("{} {}, {}", plan.kind, full_name(plan), step_of(plan));
            writeln!(out, "{}", labelled("written", AnsiColor::Green, &heading))?;
            for line in &write.edits {
                writeln!(out, "  {}", line.sentence(printable, printable))?;
            }
            for risk in plan.next_steps().iter().flat_map(|step| &step.risks) {
                writeln!(
                    out,
                    "  {}",
                    labelled("risk", AnsiColor::Yellow, &format!("{} {}", risk.name, risk.url))
                )?;
            }
            for warning in warnings(plan) {
                writeln!(out, "  {}", labelled("warning", AnsiColor::Yellow, warning))?;
            }
            writeln!(out)?;
        }
        for ((state, reasons), plans) in not_written(clusters) {
            let (name, colour) = state.name_and_colour();
            match plans[..] {
                [plan] => writeln!(
                    out,
                    "{}",
                    labelled(name, colour, &format!("{} {}", plan.kind, full_name(plan)))
                )?,
                _ => {
                    writeln!(out, "{}", labelled(name, colour, &counted(plans.len(), "cluster")))?;
                    write_wrapped(plans.iter().map(|plan| full_name(plan)), out)?;
                }
            }
            reasons.iter().try_for_each(|reason| writeln!(out, "  {}", printable(reason)))?;
            writeln!(out)?;
        }
        for fault in &self.wave.faults {
            writeln!(out, "{}", labelled("error", AnsiColor::Red, fault))?;
        }
        for note in &self.notes {
            writeln!(out, "{}", labelled("note", AnsiColor::Cyan, note))?;
        }
        writeln!(out, "{}", self.summary(clusters))
    }

    fn markdown(&self, clusters: &[Cluster], out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "# The next step to {}\n\n{}\n", self.goal, self.summary(clusters))?;
        for fault in &self.wave.faults {
            writeln!(out, "- **Error:** {}", markdown_text(fault))?;
        }
        for Cluster { plan, write } in clusters.iter().filter(|it| it.write.state == Standing::Written) {
            writeln!(out, "- **Written:** {} {}, {}", plan.kind, code(&full_name(plan)), step_of(plan))?;
            for line in &write.edits {
                writeln!(out, "  - {}", line.sentence(code, markdown_text))?;
            }
            for risk in plan.next_steps().iter().flat_map(|step| &step.risks) {
                writeln!(out, "  - Known risk: {}", link(risk))?;
            }
            warnings(plan)
                .try_for_each(|warning| writeln!(out, "  - Warning: {}", markdown_text(warning)))?;
        }
        for ((state, reasons), plans) in not_written(clusters) {
            let (initial, rest) = state.name_and_colour().0.split_at(1);
            let names: Vec<_> = plans.iter().map(|plan| code(&full_name(plan))).collect();
            writeln!(out, "- **{}{rest}:** {}", initial.to_uppercase(), names.join(", "))?;
            reasons.iter().try_for_each(|reason| writeln!(out, "  - {}", markdown_text(reason)))?;
        }
        self.notes.iter().try_for_each(|note| writeln!(out, "- Note: {}", markdown_text(note)))
    }

    fn summary(&self, clusters: &[Cluster]) -> String {
        let mut counts = BTreeMap::<_, usize>::new();
        clusters.iter().for_each(|cluster| *counts.entry(cluster.write.state).or_default() += 1);
        let next = match counts.contains_key(&Standing::Written) {
            true => format!("Nothing is committed. The step after this is due {}.", self.wait),
            false => "No file has changed.".into(),
        };
        let counts = counts.iter().map(|(state, count)| format!("{count} {}", state.name_and_colour().0));
        match (clusters.len(), counts.collect::<Vec<_>>().join(", ")) {
            (0, _) => format!("Found no cluster to plan for. {next}"),
            (all, counts) => format!("{} to {}: {counts}. {next}", counted(all, "cluster"), self.goal),
        }
    }
}

impl Line<'_> {
    /// Such as `fleet.yaml: HostedCluster dev: spec.channel=stable-4.20`, with names and prose made fit to show.
    fn sentence(&self, name: fn(&str) -> String, prose: fn(&str) -> String) -> String {
        let Edit { field, value, note, .. } = self.edit;
        let file = self.file.map(|file| format!("{}: ", name(file))).unwrap_or_default();
        let copy =
            self.copy_of.map(|original| format!(", a new copy of {}", name(original))).unwrap_or_default();
        let change = match value {
            Some(value) => format!("{}={}", name(&field.to_string()), name(value)),
            None => format!("removed {}", name(&field.to_string())),
        };
        let note = note.as_ref().map(|note| format!(" ({})", prose(note))).unwrap_or_default();
        format!("{file}{} {}{copy}: {change}{note}", self.kind, name(self.name))
    }
}

/// Such as `its pools to 4.20.33`.
fn step_of(plan: &Outcome) -> String {
    use crate::plan::StepEffect::{CleanUp, Hop, Pool, StaleSpec};
    let Some(step) = plan.next_steps().first() else { return String::new() };
    match step.effect {
        Hop | StaleSpec => format!("from {} to {}", step.from, step.to),
        CleanUp => format!("after its upgrade to {}", step.to),
        Pool if plan.next_steps().iter().all(|other| other.to == step.to) => {
            format!("its pools to {}", step.to)
        }
        Pool => "its pools, each within its minor".into(),
    }
}

fn warnings(plan: &Outcome) -> impl Iterator<Item = &String> {
    let all = plan.remarks.warnings.iter().chain(plan.next_steps().iter().flat_map(|step| &step.warnings));
    grouped(all.map(|warning| (warning, ()))).into_iter().map(|(warning, _)| warning)
}

/// The other clusters, gathered by their state and their reasons.
fn not_written<'c>(clusters: &'c [Cluster]) -> BTreeMap<(Standing, &'c [String]), Vec<&'c Outcome>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for Cluster { plan, write } in clusters.iter().filter(|it| it.write.state != Standing::Written) {
        groups.entry((write.state, write.reasons)).or_default().push(*plan);
    }
    groups
}
