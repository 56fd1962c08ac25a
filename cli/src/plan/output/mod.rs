//! Writes a plan or an inventory for people, for a ticket and for programs.

mod groups;
mod markdown;
mod mermaid;
mod text;

use std::collections::BTreeMap;
use std::io;

use indexmap::IndexMap;
use serde::Serialize;

pub use self::markdown::{code, link};
pub use self::text::{labelled, write_wrapped};
use super::goal::Goal;
use super::outcome::{Outcome, PoolSummary, State};
use super::waivers::ListedWaiver;
use crate::console::{counted, to_stdout, write_json};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Format {
    Text,
    Markdown,
    Json,
}

#[derive(Serialize)]
pub struct Report {
    #[serde(skip)]
    pub target: Option<Goal>,
    pub clusters: Vec<Outcome>,
    /// Only the inventory lists them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub waivers: Vec<ListedWaiver>,
    /// What was not read, or is left out.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

impl Report {
    pub fn print(&self, format: Format) -> io::Result<()> {
        to_stdout(|out| match format {
            Format::Text => text::write(self, out),
            Format::Markdown => markdown::write(self, out),
            Format::Json => write_json(self, out),
        })
    }

    fn summary(&self) -> String {
        let mut counts = BTreeMap::<State, usize>::new();
        self.clusters.iter().for_each(|cluster| *counts.entry(cluster.state).or_default() += 1);
        let counts: Vec<_> =
            counts.iter().map(|(state, count)| format!("{count} {}", state.name())).collect();
        let (clusters, counts) = (counted(self.clusters.len(), "cluster"), counts.join(", "));
        match self.target {
            Some(Goal::OpenShift(_)) if self.clusters.is_empty() => {
                "Found no HostedCluster or ROSAControlPlane to plan for.".into()
            }
            _ if self.clusters.is_empty() => "Found no cluster.".into(),
            Some(target) => format!("{clusters} to {target}: {counts}."),
            None => format!("{clusters}, for the next minor: {counts}."),
        }
    }

    /// Each thing that was not verified, and the clusters that it holds for.
    fn unverified(&self) -> Vec<(&String, Vec<&Outcome>)> {
        let mut lines =
            grouped(self.clusters.iter().flat_map(|it| it.unverified().map(move |line| (line, it))));
        lines.iter_mut().for_each(|(_, clusters)| clusters.dedup_by(|a, b| std::ptr::eq(*a, *b)));
        lines
    }
}

/// Gathers the values of each key, in the order in which the keys first come.
pub fn grouped<K: Eq + std::hash::Hash, V>(pairs: impl IntoIterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut groups = IndexMap::<K, Vec<V>>::new();
    pairs.into_iter().for_each(|(key, value)| groups.entry(key).or_default().push(value));
    groups.into_iter().collect()
}

pub fn full_name(cluster: &Outcome) -> String {
    format!("{}/{}", cluster.namespace, cluster.name)
}

/// Such as "on 4.18.5, upgrading to 4.19.2".
fn position(running: Option<&str>, upgrading_to: Option<&str>) -> String {
    match (running, upgrading_to) {
        (_, Some(to)) if running == Some(to) => format!("upgrading to {to}"),
        (Some(running), Some(to)) => format!("on {running}, upgrading to {to}"),
        (Some(running), None) => format!("on {running}"),
        (None, _) => "on an unknown version".into(),
    }
}

fn position_of_cluster(cluster: &Outcome) -> String {
    position(cluster.running.as_deref(), cluster.upgrading_to.as_deref())
}

fn position_of_pool(pool: &PoolSummary, cluster: &Outcome) -> String {
    let distance = match pool.minors_behind {
        Some(0) if pool.running != cluster.running => ", another patch".into(),
        None | Some(0) => String::new(),
        Some(minors) => {
            let side = if minors > 0 { "behind" } else { "ahead" };
            format!(", {} {side}", counted(minors.unsigned_abs() as usize, "minor"))
        }
    };
    position(pool.running.as_deref(), pool.upgrading_to.as_deref()) + &distance
}
