//! Refuses to edit a value that a cluster outside the step has from the same line.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use foldhash::HashMap;

use super::locate::value_at;
use super::splice::Splice;
use super::wave::{Verdict, Wave, version_field};
use crate::console::counted;

const MAX_NAMED: usize = 10;

/// A value that is to be edited.
struct Value<'w> {
    splice: &'w Splice,
    /// The new text that each turn wants, by the position of the turn.
    wanted: BTreeMap<usize, &'w str>,
    /// The positions of the objects that have a field from it.
    users: BTreeSet<usize>,
}

pub fn refuse_shared(wave: &mut Wave) {
    let (values, mut refused) = (values(wave), HashMap::default());
    // A cluster that is refused is outside the step too, for the other values that it shares.
    loop {
        let count = refused.len();
        for value in &values {
            let is_in_step = |turn: &usize| value.wanted.contains_key(turn) && !refused.contains_key(turn);
            if let Some(why) = objection(wave, value, is_in_step) {
                value.wanted.keys().for_each(|turn| _ = refused.entry(*turn).or_insert_with(|| why.clone()));
            }
        }
        if refused.len() == count {
            break;
        }
    }
    refused.into_iter().for_each(|(turn, why)| wave.turns[turn].verdict = Verdict::Refused(why));
}

fn objection(wave: &Wave, value: &Value, is_in_step: impl Fn(&usize) -> bool) -> Option<String> {
    let texts: BTreeSet<_> =
        value.wanted.iter().filter(|(turn, _)| is_in_step(turn)).map(|it| it.1).collect();
    let users = value.users.iter().map(|user| &wave.objects[*user]);
    let (sharers, how): (Vec<_>, _) = match texts.len() {
        0 => return None,
        1 => (users.filter(|it| !it.turn.as_ref().is_some_and(&is_in_step)).collect(), "not in this step"),
        _ => (users.collect(), "not on one route"),
    };
    let mut names: Vec<_> = sharers.iter().take(MAX_NAMED).map(|object| object.title()).collect();
    names.extend((sharers.len() > MAX_NAMED).then(|| counted(sharers.len() - MAX_NAMED, "other object")));
    let (place, verb) = (value.splice.place(), if sharers.len() == 1 { "is" } else { "are" });
    (!names.is_empty()).then(|| {
        format!(
            "the value at {place} is shared with {}, which {verb} {how}; give each cluster a value of its own",
            names.join(", ")
        )
    })
}

/// What a renderer cannot trace is not found here, but is when the edited files are rendered.
fn values(wave: &Wave) -> Vec<Value<'_>> {
    let (mut by_file, mut fields) = (HashMap::<&Path, BTreeMap<usize, Value>>::default(), BTreeSet::new());
    for (index, turn) in wave.turns.iter().enumerate().filter(|(_, turn)| turn.is_due()) {
        for planned in &turn.edits {
            fields.insert(planned.edit.field.to_string());
            for splice in planned.splices.iter().filter(|splice| !splice.range.is_empty()) {
                let value = by_file.entry(&splice.file.location).or_default().entry(splice.range.start);
                let value =
                    value.or_insert(Value { splice, wanted: BTreeMap::new(), users: BTreeSet::new() });
                value.wanted.insert(index, &splice.text);
                value.users.insert(planned.object);
            }
        }
    }
    for (index, object) in wave.objects.iter().enumerate() {
        let (manifest, version) = (&object.manifest, version_field(&object.manifest));
        for path in fields.iter().map(String::as_str).filter(|path| *path != version).chain([&*version]) {
            let Some(own) = value_at(manifest, path) else { continue };
            let Some(position) = manifest.trace(path) else { continue };
            let Some(values) = by_file.get_mut(&*position.source.location) else { continue };
            let before_its_end = values.range_mut(..position.value.end).rev().map(|(_, value)| value);
            for value in before_its_end.take_while(|value| value.splice.range.end > position.value.start) {
                let is_removed = value.splice.text.is_empty();
                value.users.extend((is_removed || own.contains(value.splice.replaced())).then_some(index));
            }
        }
    }
    let mut values: Vec<_> = by_file.into_values().flat_map(BTreeMap::into_values).collect();
    values.sort_by_key(|value| (&value.splice.file.name, value.splice.range.start));
    values
}
