//! The plan as a checklist for a change ticket.

use std::io::{self, Write};

use cluster_lifecycle_engine::model::upgrade::Edit;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::{Report, counted, full_name, mermaid, position_of_cluster, position_of_pool};
use crate::console::markdown_text;
use crate::plan::outcome::{NewTemplate, Outcome, Risk, State, Step, StepEffect};

/// What could end a link's destination, or begin markup in it.
const IN_LINK: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'\'')
    .add(b'(')
    .add(b')')
    .add(b'<')
    .add(b'>')
    .add(b'[')
    .add(b']')
    .add(b'\\')
    .add(b'`')
    .add(b'|');

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    match report.target {
        Some(target) => writeln!(out, "# Upgrade to {target}")?,
        None => writeln!(out, "# Inventory")?,
    }
    writeln!(out, "\n{}", report.summary())?;
    mermaid::write(&report.clusters, out)?;
    let mut clusters: Vec<_> = report.clusters.iter().collect();
    clusters.sort_by_key(|cluster| cluster.state);
    for alike in clusters.chunk_by(|a, b| a.state == b.state) {
        let (initial, rest) = alike[0].state.name().split_at(1);
        writeln!(out, "\n## {}{rest}", initial.to_uppercase())?;
        alike.iter().try_for_each(|cluster| write_cluster(cluster, report.target.is_none(), out))?;
    }

    if !report.waivers.is_empty() {
        writeln!(out, "\n## Waivers in force\n")?;
    }
    report.waivers.iter().try_for_each(|waiver| writeln!(out, "- {}", markdown_text(&waiver.to_string())))?;

    let unverified = report.unverified();
    if !unverified.is_empty() || !report.notes.is_empty() {
        writeln!(out, "\n## Not verified\n")?;
    }
    for (line, clusters) in unverified {
        let whom = match clusters.len() {
            all if all == report.clusters.len() && all > 1 => format!("all {}", counted(all, "cluster")),
            _ => clusters.iter().map(|cluster| code(&full_name(cluster))).collect::<Vec<_>>().join(", "),
        };
        writeln!(out, "- For {whom}: {}", markdown_text(line))?;
    }
    report.notes.iter().try_for_each(|note| writeln!(out, "- Note: {}", markdown_text(note)))
}

fn write_cluster(cluster: &Outcome, is_inventory: bool, out: &mut dyn Write) -> io::Result<()> {
    writeln!(
        out,
        "\n### {} {}, {}\n",
        cluster.kind,
        code(&full_name(cluster)),
        markdown_text(&position_of_cluster(cluster))
    )?;
    for pool in cluster.pools.iter().filter(|pool| is_inventory || pool.upgrading_to.is_some()) {
        writeln!(
            out,
            "- {} {}, {}",
            pool.kind,
            code(&pool.name),
            markdown_text(&position_of_pool(pool, cluster))
        )?;
    }
    for warning in &cluster.remarks.warnings {
        writeln!(out, "- Warning: {}", markdown_text(warning))?;
    }
    match cluster.state {
        State::Done => writeln!(out, "- [x] Nothing to change")?,
        State::Ready if is_inventory => writeln!(out, "- [x] Nothing holds up its next minor")?,
        State::Upgrading => writeln!(out, "- [ ] Let the upgrade under way finish")?,
        _ => {}
    }
    cluster.steps.iter().try_for_each(|step| write_step(step, out))?;
    cluster
        .remarks
        .blockers
        .iter()
        .try_for_each(|blocker| writeln!(out, "- [ ] **Blocker:** {}", markdown_text(blocker)))
}

fn write_step(step: &Step, out: &mut dyn Write) -> io::Result<()> {
    let (object, Step { from, to, .. }) = (format!("{} {}", step.kind, code(&step.name)), step);
    match step.effect {
        StepEffect::Hop | StepEffect::Pool => writeln!(out, "- [ ] Upgrade {object} from {from} to {to}")?,
        StepEffect::CleanUp => writeln!(out, "- [ ] Clean up {object} after its upgrade to {to}")?,
        StepEffect::StaleSpec => writeln!(out, "- [ ] Raise the spec of {object} from {from} to {to}")?,
    }
    for Edit { field, value, note, .. } in &step.changes {
        let note = note.as_deref().map(|note| format!(" ({})", markdown_text(note))).unwrap_or_default();
        match value {
            Some(value) => writeln!(out, "  - Set {} to {}{note}", code(&field.to_string()), code(value))?,
            None => writeln!(out, "  - Remove {}{note}", code(&field.to_string()))?,
        }
    }
    if let Some(NewTemplate { kind, name, copy_of, changes, .. }) = &step.template {
        writeln!(out, "  - Add the {kind} {}, as a copy of {}", code(name), code(copy_of))?;
        for Edit { field, value, .. } in changes {
            writeln!(
                out,
                "    - Set {} to {}",
                code(&field.to_string()),
                code(value.as_deref().unwrap_or_default())
            )?;
        }
    }
    step.risks.iter().try_for_each(|risk| writeln!(out, "  - Known risk: {}", link(risk)))?;
    step.warnings.iter().try_for_each(|warning| writeln!(out, "  - Warning: {}", markdown_text(warning)))
}

/// Only a web address becomes a link.
pub fn link(Risk { name, url }: &Risk) -> String {
    match ["https://", "http://"].iter().any(|scheme| url.starts_with(scheme)) {
        true => format!("[{}]({})", markdown_text(name), utf8_percent_encode(url, IN_LINK)),
        false => markdown_text(format!("{name} {url}").trim_end()),
    }
}

/// A name or a value, as code if it is as plain as those of a real cluster are.
pub fn code(text: &str) -> String {
    let is_plain =
        !text.is_empty() && text.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_./:@+".contains(&it));
    if is_plain { format!("`{text}`") } else { markdown_text(text) }
}
