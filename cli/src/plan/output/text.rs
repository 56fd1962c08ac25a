//! The plan for a terminal.

use std::collections::HashMap;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use cluster_lifecycle_engine::model::upgrade::{Edit, Release};

use super::groups::{Group, Shared, Stage, groups};
use super::{Report, counted, full_name, grouped, position_of_cluster, position_of_pool};
use crate::console::printable;
use crate::plan::outcome::{NewTemplate, Outcome, State, Step, StepEffect, StepVersion};

const WIDTH: usize = 110;
/// Every cluster is named. Pools are many more, and so are the clusters that a note holds for.
const MAX_NAMED: usize = 4;
/// The most versions that a group's heading names, and the most values that a step shows for one field.
const MAX_VARIANTS: usize = 4;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    for group in groups(&report.clusters, report.target.is_none()) {
        match report.target {
            Some(_) => write_plan(&group, out)?,
            None => write_standing(&group, out)?,
        }
        for blocker in group.shared.blockers {
            writeln!(out, "  {}", labelled("blocker", AnsiColor::Red, blocker))?;
        }
        for warning in group.shared.warnings {
            writeln!(out, "  {}", labelled("warning", AnsiColor::Yellow, warning))?;
        }
        writeln!(out)?;
    }
    for waiver in &report.waivers {
        writeln!(out, "{}", labelled("waiver", AnsiColor::Yellow, &waiver.to_string()))?;
    }
    for (line, clusters) in report.unverified() {
        let whom = match clusters.len() {
            all if all == report.clusters.len() && all > 1 => "every cluster".into(),
            _ => some_of(clusters.into_iter().map(full_name).collect()),
        };
        writeln!(out, "{}\n  for {}", labelled("unverified", AnsiColor::Cyan, line), printable(&whom))?;
    }
    for note in &report.notes {
        writeln!(out, "{}", labelled("note", AnsiColor::Cyan, note))?;
    }
    writeln!(out, "{}", report.summary())
}

pub fn labelled(label: &str, colour: AnsiColor, text: &str) -> String {
    let loud = colour.on_default().bold();
    format!("{loud}{label}:{loud:#} {}", printable(text))
}

/// Names the clusters too, in this line if there is only one.
fn write_heading(group: &Group, route: &str, out: &mut dyn Write) -> io::Result<()> {
    let Shared { state, kind, .. } = group.shared;
    let colour = match state {
        State::Ready | State::Done => AnsiColor::Green,
        State::Upgrading => AnsiColor::Yellow,
        State::Blocked | State::Unknown => AnsiColor::Red,
    };
    let mut clusters = group.clusters.clone();
    clusters.sort_by_cached_key(|cluster| cluster.running.as_deref().and_then(Release::parse));
    let positions =
        grouped(clusters.iter().map(|cluster| (position_of_cluster(cluster), full_name(cluster))));
    let (first, last) = (&positions[0], &positions[positions.len() - 1]);
    let text = match (clusters.len(), positions.len()) {
        (1, _) => format!("{kind} {} {}", first.1[0], first.0),
        (count, 1) => format!("{} {}", counted(count, kind), first.0),
        (count, ..=MAX_VARIANTS) => counted(count, kind),
        (count, _) => format!("{}, the oldest {} and the newest {}", counted(count, kind), first.0, last.0),
    };
    writeln!(out, "{}", labelled(state.name(), colour, &(text + route)))?;
    match (clusters.len(), positions.len()) {
        (1, _) => Ok(()),
        (_, 2..=MAX_VARIANTS) => positions.into_iter().try_for_each(|(position, mut names)| {
            names[0].insert_str(0, &format!("{position}: "));
            write_wrapped(names, out)
        }),
        _ => write_wrapped(group.clusters.iter().map(|cluster| full_name(cluster)), out),
    }
}

fn write_standing(group: &Group, out: &mut dyn Write) -> io::Result<()> {
    write_heading(group, "", out)?;
    let pools = group
        .clusters
        .iter()
        .flat_map(|it| it.pools.iter().map(|pool| (position_of_pool(pool, it), pool.name.clone())));
    let mut pools: HashMap<_, _> = grouped(pools).into_iter().collect();
    for position in group.shared.positions.iter().skip(1) {
        let names = pools.remove(position).unwrap_or_default();
        let line = format!("{} {position}: {}", counted(names.len(), "pool"), some_of(names));
        writeln!(out, "  {}", printable(&line))?;
    }
    Ok(())
}

fn write_plan(group: &Group, out: &mut dyn Write) -> io::Result<()> {
    write_heading(
        group,
        &group.shared.route.iter().map(|(to, _)| format!(" → {to}")).collect::<String>(),
        out,
    )?;
    let moving =
        group.clusters.iter().flat_map(|cluster| &cluster.pools).filter(|pool| pool.upgrading_to.is_some());
    let moving: Vec<_> = moving.map(|pool| pool.name.clone()).collect();
    if !moving.is_empty() {
        writeln!(out, "  pools that are upgrading: {}", printable(&some_of(moving)))?;
    }
    let stages = group.stages();
    if group.shared.state == State::Upgrading && !stages.is_empty() {
        writeln!(out, "  once that has finished:")?;
    }
    for (number, stage) in (1..).zip(&stages) {
        write_stage(&format!("{number}. {}", subject(stage, number == stages.len())), stage, out)?;
    }
    Ok(())
}

fn subject(stage: &Stage, is_last: bool) -> String {
    let (steps, first) = (|| stage.iter().map(|(_, step)| step), stage[0].1);
    let (count, newest) =
        (counted(stage.len(), first.kind), steps().map(|step| &step.from).max().map(StepVersion::minor));
    match newest {
        _ if first.effect != StepEffect::Pool => first.kind.into(),
        _ if steps().any(|step| step.kind != first.kind) => {
            some_of(steps().map(|it| format!("{} {}", it.kind, it.name)).collect())
        }
        Some(minor) if stage.len() > MAX_NAMED && !is_last => format!("the {count} on {minor} or older"),
        _ if stage.len() > MAX_NAMED => format!("the {count} not yet on their cluster's version"),
        _ => format!("{} {}", first.kind, some_of(steps().map(|step| step.name.clone()).collect())),
    }
}

/// What every object in the stage has goes with its subject. The rest says whom it is for.
fn write_stage(subject: &str, stage: &Stage, out: &mut dyn Write) -> io::Result<()> {
    let name = |(cluster, step): &(&Outcome, &Step)| {
        if step.object == cluster.object { full_name(cluster) } else { step.name.clone() }
    };
    let changes = grouped(stage.iter().flat_map(|it| it.1.changes.iter().map(|change| (change, name(it)))));
    let (common, others): (Vec<_>, Vec<_>) =
        changes.iter().partition(|(_, names)| names.len() == stage.len());
    let shown = |Edit { field, value, .. }: &Edit| match value {
        Some(value) => printable(&format!("{field}={value}")),
        None => printable(&format!("remove {field}")),
    };
    let (bold, common) =
        (Style::new().bold(), common.iter().map(|(change, _)| format!(" {}", shown(change))));
    writeln!(out, "  {bold}{}{bold:#}:{}", printable(subject), common.collect::<Vec<_>>().join(","))?;
    let whom = |names: &[String]| {
        if names.len() == stage.len() {
            String::new()
        } else {
            printable(&format!(" for {}", some_of(names.to_vec())))
        }
    };
    for (field, values) in grouped(others.into_iter().map(|it| (&it.0.field, it))) {
        for (change, names) in values.iter().take(MAX_VARIANTS) {
            writeln!(out, "     {}{}", shown(change), whom(names))?;
        }
        if values.len() > MAX_VARIANTS {
            writeln!(
                out,
                "     and {} of {}; see --format markdown",
                counted(values.len() - MAX_VARIANTS, "other value"),
                printable(&field.to_string())
            )?;
        }
    }
    for ((field, note), _) in
        grouped(changes.iter().filter_map(|(it, _)| Some(((&it.field, it.note.as_ref()?), ()))))
    {
        writeln!(out, "     {field}: {}", printable(note))?;
    }
    let templates: Vec<_> = stage.iter().filter_map(|(_, step)| step.template.as_ref()).collect();
    for NewTemplate { kind, name, copy_of, changes, .. } in templates.iter().take(MAX_VARIANTS) {
        let changes = changes.iter().map(shown).collect::<Vec<_>>().join(", ");
        writeln!(
            out,
            "     {} with {changes}",
            printable(&format!("new {kind} {name}: a copy of {copy_of}"))
        )?;
    }
    if templates.len() > MAX_VARIANTS {
        writeln!(
            out,
            "     and {}; see --format markdown",
            counted(templates.len() - MAX_VARIANTS, "other template")
        )?;
    }
    for risk in &stage[0].1.risks {
        let text = format!("{} {}", printable(&risk.name), printable(&risk.url));
        writeln!(out, "     {}", labelled("risk", AnsiColor::Yellow, text.trim_end()))?;
    }
    for (warning, names) in
        grouped(stage.iter().flat_map(|it| it.1.warnings.iter().map(|warning| (warning, name(it)))))
    {
        writeln!(out, "     {}", labelled(&format!("warning{}", whom(&names)), AnsiColor::Yellow, warning))?;
    }
    Ok(())
}

fn some_of(mut names: Vec<String>) -> String {
    let others = names.len().saturating_sub(MAX_NAMED);
    names.truncate(MAX_NAMED);
    names.join(", ") + &if others == 0 { String::new() } else { format!(" and {others} more") }
}

pub fn write_wrapped(items: impl IntoIterator<Item = String>, out: &mut dyn Write) -> io::Result<()> {
    let mut column = 0;
    for item in items.into_iter().map(|item| printable(&item)) {
        let separator = match column {
            0 => "  ",
            _ if column + item.len() + 3 > WIDTH => ",\n  ",
            _ => ", ",
        };
        column = item.len() + 2 + if separator == ", " { column } else { 0 };
        write!(out, "{separator}{item}")?;
    }
    writeln!(out)
}
