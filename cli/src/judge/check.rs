//! Asks the engine about each object in the paths.

use std::time::SystemTime;

use anyhow::{Context, Result};
use cluster_lifecycle_engine::judge::{Decision, review};
use cluster_lifecycle_engine::model::{History, Offline, Request};
use rayon::prelude::*;

use super::lookup::Index;
use super::world::{Entry, World};
use crate::git::history::{self, Question};
use crate::graph::Graph;
use crate::inputs::Read;
use crate::read::kinds::is_judged;

pub struct Verdict<'a> {
    pub entry: &'a Entry<'a>,
    pub decisions: Vec<Decision>,
}

pub fn verdicts<'a>(read: &'a Read, world: &'a World<'a>, graph: Option<&Graph>) -> Result<Vec<Verdict<'a>>> {
    let (index, now) = (Index::new(&world.entries, &read.hidden), SystemTime::now());
    let judge = |entry: &'a Entry<'a>, history| {
        let graph = graph.map(|graph| graph as _);
        let offline =
            Offline { compares: read.compares, knows_pools: entry.in_dump.is_some(), history, graph };
        let request = Request {
            object: entry.object.as_ref(),
            old: entry.earlier().map(|earlier| earlier.object.as_ref()),
            version: &entry.manifest.version,
            namespace: entry.namespace,
            requester: None,
            dry_run: false,
            offline: Some(offline),
        };
        review(request, &read.settings, &index.seen_from(entry), now)
    };
    let judged =
        world.entries.par_iter().with_min_len(64).filter(|it| it.is_in_paths && is_judged(it.manifest.kind));
    // Reading history is slow, so it is read only where it decides something.
    let (mut verdicts, questions): (Vec<_>, Vec<_>) = judged
        .map(|entry| {
            let decisions = judge(entry, History::Unknown);
            let matters = |_: &Question| judge(entry, History::Revert) != judge(entry, History::NeverNamed);
            (Verdict { entry, decisions }, question(entry, read).filter(matters))
        })
        .unzip();

    let Some(base) = &read.base else { return Ok(verdicts) };
    let open =
        verdicts.iter_mut().zip(questions).filter_map(|(verdict, question)| Some((verdict, question?)));
    let (open, questions): (Vec<_>, Vec<_>) = open.unzip();
    let answers = history::answers(base, &read.reader, &read.settings, &questions).context("--base")?;
    for (verdict, history) in open.into_iter().zip(answers) {
        verdict.decisions = judge(verdict.entry, history);
    }
    Ok(verdicts)
}

fn question<'a>(entry: &Entry<'a>, read: &Read) -> Option<Question<'a>> {
    let (earlier, version) = (entry.in_git?, entry.object.named_version(&read.settings)?);
    let moves = entry.earlier()?.object.named_version(&read.settings) != Some(version);
    moves.then_some(Question { manifest: entry.manifest, earlier, version })
}
