//! A picture of the routes. It holds only counts and the names of releases, which need no escaping.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use super::counted;
use crate::plan::outcome::{Outcome, StepEffect};

pub fn write(clusters: &[Outcome], out: &mut dyn Write) -> io::Result<()> {
    let mut edges = BTreeMap::<_, usize>::new();
    for step in
        clusters.iter().flat_map(|cluster| &cluster.steps).filter(|step| step.effect == StepEffect::Hop)
    {
        *edges.entry((&step.from, &step.to, step.risks.len())).or_default() += 1;
    }
    let releases: BTreeSet<_> = edges.keys().flat_map(|(from, to, _)| [*from, *to]).collect();
    let numbers: BTreeMap<_, _> = releases.into_iter().zip(0..).collect();
    if numbers.is_empty() {
        return Ok(());
    }
    writeln!(out, "\n```mermaid\nflowchart LR")?;
    for (release, number) in &numbers {
        writeln!(out, "  r{number}[\"{release}\"]")?;
    }
    for ((from, to, risks), count) in edges {
        let (arrow, label) = match risks {
            0 => ("-->", counted(count, "cluster")),
            _ => ("-.->", format!("{}, {}", counted(count, "cluster"), counted(risks, "known risk"))),
        };
        writeln!(out, "  r{} {arrow}|\"{label}\"| r{}", numbers[from], numbers[to])?;
    }
    writeln!(out, "```")
}
