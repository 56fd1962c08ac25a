//! Asks the engine about each object in the paths.

use std::time::SystemTime;

use anyhow::{Context, Result};
use cluster_lifecycle_engine::judge::{Decision, review};
use cluster_lifecycle_engine::model::{History, Offline, Request, UpdateGraph};
use rayon::prelude::*;

use super::batch::{BatchView, SharedResults};
use super::finding::Finding;
use super::{deletions, effects, sight, waivers};
use crate::changes::{Changes, Index, ObjectChange};
use crate::manifest::kinds::is_judged;
use crate::render::Wanted;
use crate::sources::Inputs;
use crate::sources::history::{self, Move};

pub struct Judge<'a> {
    inputs: &'a Inputs,
    changes: &'a Changes<'a>,
    graph: Option<&'a (dyn UpdateGraph + Sync)>,
    index: Index<'a>,
    shared: SharedResults,
    now: SystemTime,
}

impl<'a> Judge<'a> {
    pub fn new(
        inputs: &'a Inputs,
        changes: &'a Changes<'a>,
        graph: Option<&'a (dyn UpdateGraph + Sync)>,
    ) -> Self {
        Self {
            inputs,
            changes,
            graph,
            index: Index::new(&changes.remaining, &inputs.hidden).with_removed(&changes.removed),
            shared: SharedResults::default(),
            now: SystemTime::now(),
        }
    }

    /// The objects that the rules look up, so that any root which may hold one is rendered before they judge.
    pub fn wanted(self) -> Vec<Wanted> {
        let judge = Self { index: self.index.recording(), ..self };
        judge.judged().for_each(|change| drop(judge.review(change, History::NoRevert)));
        [deletions::wanted(judge.changes), effects::wanted(judge.inputs, judge.changes), judge.index.wanted()]
            .concat()
    }

    pub fn findings(&self) -> Result<Vec<Finding<'a>>> {
        let mut verdicts: Vec<_> =
            self.judged().map(|change| (change, self.review(change, History::Unknown))).collect();
        self.review_again_with_history(&mut verdicts).context("--base")?;

        let skip = &self.inputs.settings.skip;
        let findings_of = |(change, decisions): (&ObjectChange<'a>, Vec<Decision>)| {
            let added_waivers = if self.inputs.compares { waivers::added(change, skip) } else { Vec::new() };
            let findings = added_waivers.into_iter().chain(decisions).map(|decision| {
                let (hint, finding) =
                    (waivers::hint(change, &decision, skip), Finding::new(change, decision));
                Finding { hint: hint.or(finding.hint), ..finding }
            });
            sight::finding(change).into_iter().chain(findings).collect::<Vec<_>>()
        };
        let mut findings: Vec<_> =
            verdicts.into_par_iter().with_min_len(64).flat_map_iter(findings_of).collect();
        let removed = self.changes.removed.iter().filter(|change| is_judged(change.manifest.kind));
        findings.extend(removed.filter_map(sight::finding));
        findings.extend(deletions::findings(self.changes, &self.inputs.settings, self.now));
        Ok(findings)
    }

    fn judged(&self) -> impl ParallelIterator<Item = &'a ObjectChange<'a>> + use<'a> {
        let remaining = self.changes.remaining.par_iter().with_min_len(64);
        remaining.filter(|change| change.is_in_paths && is_judged(change.manifest.kind))
    }

    fn review(&self, change: &'a ObjectChange<'a>, history: History) -> Vec<Decision> {
        let (compares, graph) = (self.inputs.compares, self.graph.map(|graph| graph as _));
        let batch = BatchView { subject: change, index: &self.index, shared: &self.shared };
        let request = Request {
            object: change.object.as_ref(),
            old: change.earlier().map(|earlier| earlier.object.as_ref()),
            version: &change.manifest.version,
            namespace: change.namespace,
            requester: None,
            dry_run: false,
            offline: Some(Offline {
                compares,
                knows_pools: change.in_dump.is_some(),
                history,
                graph,
                batch: Some(&batch),
            }),
        };
        review(request, &self.inputs.settings, &self.index.seen_from(change), self.now)
    }

    /// Reading history is slow, so it is read only for the moves whose verdict depends on it.
    fn review_again_with_history(
        &self,
        verdicts: &mut [(&'a ObjectChange<'a>, Vec<Decision>)],
    ) -> Result<()> {
        let settings = &self.inputs.settings;
        let move_of = |change: &'a ObjectChange<'a>, is_clean: bool| {
            let (in_base, to) = (change.in_git?, change.object.named_version(settings)?);
            let from = in_base.object.named_version(settings).filter(|from| *from != to)?;
            // History can only soften what is said of a rise.
            if is_clean && from < to {
                return None;
            }
            let matters = self.review(change, History::Revert) != self.review(change, History::NoRevert);
            matters.then_some(Move { in_base, from, to })
        };
        let open = verdicts
            .par_iter_mut()
            .with_min_len(64)
            .filter_map(|verdict| Some((move_of(verdict.0, verdict.1.is_empty())?, verdict)));
        let (moves, open): (Vec<_>, Vec<_>) = open.unzip();
        for ((change, decisions), history) in open.into_iter().zip(history::answers(self.inputs, &moves)?) {
            *decisions = self.review(change, history);
        }
        Ok(())
    }
}
