//! Takes a wave through its edits, and keeps them only if all is well.

use std::path::PathBuf;

use anyhow::Result;
use cluster_lifecycle_engine::model::UpdateGraph;

use super::files::{Edited, Files};
use super::locate::locate;
use super::probe::Probe;
use super::sharing::refuse_shared;
use super::verify;
use super::wave::{Turn, Verdict, Wave};
use crate::changes::Changes;
use crate::check::{Judge, refusals};
use crate::git::Repository;
use crate::manifest::Collection;
use crate::sources::again::OtherRoots;
use crate::sources::{Arguments, Inputs};

pub struct Writer<'a> {
    pub arguments: &'a Arguments,
    pub inputs: &'a mut Inputs,
    pub crds: &'a [PathBuf],
    pub repository: Option<&'a Repository>,
    pub graph: Option<&'a (dyn UpdateGraph + Sync)>,
}

impl Writer<'_> {
    /// Writes the turns that are due. The caller is to keep the result once it has reported them.
    pub fn write(mut self, wave: &mut Wave) -> Result<Option<Edited>> {
        let top = self.repository.map(|repository| repository.top.as_path());
        let (mut files, before) = (Files::new(top), self.inputs.snapshot());
        let probe = Probe::new(locate(wave));
        if !probe.marks.is_empty() {
            let marks = Vec::from_iter(probe.marks.iter().filter(|mark| files.refusal(&mark.file).is_none()));
            let _marked = files.edit(marks)?;
            self.inputs.read_again(self.arguments, before.clone())?;
            probe.settle(wave, &Changes::new(self.inputs));
        }
        for turn in wave.turns.iter_mut().filter(|turn| turn.is_due()) {
            let refusal = turn.splices().find_map(|splice| files.refusal(&splice.file));
            turn.verdict = refusal.map_or(Verdict::Due, Verdict::Refused);
        }
        refuse_shared(wave);
        if wave.due().next().is_none() {
            return Ok(None);
        }

        let other_roots =
            top.map(|top| OtherRoots::survey(self.arguments, top, &before)).transpose()?.flatten();
        let edited = files.edit(wave.due().flat_map(Turn::splices))?;
        wave.faults = self.faults(wave, before, other_roots)?;
        if wave.faults.is_empty() {
            return Ok(Some(edited));
        }
        for turn in wave.turns.iter_mut().filter(|turn| turn.is_due()) {
            turn.verdict = Verdict::Refused("no edit was kept, because of the errors below".into());
        }
        Ok(None)
    }

    /// Reads the edited files, and says what is wrong with them.
    fn faults(
        &mut self,
        wave: &mut Wave,
        before: Collection,
        others: Option<OtherRoots>,
    ) -> Result<Vec<String>> {
        self.inputs.read_again(self.arguments, before)?;
        let changes = Changes::new(self.inputs);
        let mut faults = verify::differences(wave, &changes);
        if let Some(mut others) = others {
            let spillover = others.spillover(self.arguments)?;
            faults.extend(verify::spillover(wave, &others, spillover));
        }
        if faults.is_empty() {
            let mut findings = Judge::new(self.inputs, &changes, self.graph).findings()?;
            refusals::add_to(&mut findings, self.inputs, &changes, self.crds)?;
            let denials = findings.iter().filter(|finding| finding.decision.denies);
            faults
                .extend(denials.map(|finding| format!("the checker would deny it: {}", finding.sentence())));
        }
        Ok(faults)
    }
}
