//! Tells which of several equal words sets a field, as when a values file has `4.19.20` for a cluster and for
//! each of its pools.
//!
//! Each such word gets a number of its own as a suffix, so that one rendering shows which field has which.
//! The suffix is all digits, which leaves a version a version.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::locate::{Doubt, not_found, value_at};
use super::splice::Splice;
use super::wave::{DocumentId, Verdict, Wave};
use super::words::ends_of;
use crate::changes::Changes;

/// Every number is as long as this one.
const FIRST_NUMBER: usize = 1_000_000;

pub struct Probe {
    doubts: Vec<Doubt>,
    /// Each adds one number, in rising order.
    pub marks: Vec<Splice>,
}

impl Probe {
    pub fn new(doubts: Vec<Doubt>) -> Self {
        let (mut searched, mut marked, mut marks) = (HashSet::new(), HashSet::new(), Vec::new());
        for Doubt { word, files, .. } in &doubts {
            for file in files.iter().filter(|file| searched.insert((&file.location, &word.old))) {
                for end in ends_of(&word.old, &file.text).filter(|end| marked.insert((&file.location, *end)))
                {
                    marks.push(Splice::new(file, end..end, (FIRST_NUMBER + marks.len()).to_string()));
                }
            }
        }
        Self { doubts, marks }
    }

    /// Settles each doubt from what the marked files gave, or refuses its turn.
    pub fn settle(&self, wave: &mut Wave, changes: &Changes) {
        let marked: HashMap<_, _> = changes
            .remaining
            .iter()
            .filter_map(|it| Some((DocumentId::of(it.in_git?), it.manifest)))
            .collect();
        for Doubt { turn, edit, word, .. } in &self.doubts {
            let turn = &mut wave.turns[*turn];
            let planned = &mut turn.edits[*edit];
            let object = &wave.objects[planned.object];
            let value = marked.get(&DocumentId::of(&object.manifest));
            let value =
                value.and_then(|it| value_at(it, &planned.edit.field.to_string())).unwrap_or_default();
            let splice_of = |after_word: &str| {
                let number: usize = after_word.get(..FIRST_NUMBER.ilog10() as usize + 1)?.parse().ok()?;
                let Splice { file, range, .. } = self.marks.get(number.checked_sub(FIRST_NUMBER)?)?;
                let start = file.text[..range.end].strip_suffix(&word.old)?.len();
                Some(Splice { file: Arc::clone(file), range: start..range.end, text: word.new.clone() })
            };
            let splices: Vec<_> = value
                .match_indices(&word.old)
                .filter_map(|(at, old)| splice_of(&value[at + old.len()..]))
                .collect();
            if splices.is_empty() {
                turn.verdict = Verdict::Refused(not_found(object, &planned.edit));
            }
            planned.splices.extend(splices);
        }
    }
}
