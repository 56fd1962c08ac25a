//! Pairs the objects that the engine has no view of, such as a ClusterClass, with their earlier versions.

use foldhash::{HashMap, HashSet};

use super::change::Action;
use super::owners::Owners;
use super::pairing::{Candidate, earlier_versions};
use crate::manifest::{Document, Seriousness, Unread};
use crate::sources::{Inputs, Side};

/// At least one of its three documents is there.
pub struct OtherChange<'a> {
    pub namespace: &'a str,
    /// None if the change removes it, or if only a dump holds it.
    pub now: Option<&'a Document>,
    pub in_git: Option<&'a Document>,
    pub in_dump: Option<&'a Document>,
}

impl<'a> OtherChange<'a> {
    /// The version that the change is judged against. What runs counts for more than what Git had.
    pub fn earlier(&self) -> Option<&'a Document> {
        self.in_dump.or(self.in_git)
    }

    /// The Namespace as the base had it, if this deletes one.
    pub fn deleted_namespace(&self) -> Option<&'a Document> {
        self.in_git.filter(|earlier| earlier.is_namespace() && self.now.is_none())
    }

    /// Whether the change creates, edits or removes it.
    pub fn is_changed(&self) -> bool {
        match (self.now, self.in_git.or(self.in_dump)) {
            (Some(now), Some(earlier)) => !now.is_same_as(earlier),
            (now, _) => now.is_some() || self.in_git.is_some(),
        }
    }
}

/// An object that is gone is left out unless it is surely deleted. `new_unread` is what the base did not have.
pub fn pair<'a>(inputs: &'a Inputs, owners: &Owners, new_unread: &[&Unread]) -> Vec<OtherChange<'a>> {
    let candidate = |document| Candidate::new(document, &inputs.namespace);
    let on =
        |side| Vec::from_iter(inputs.revisions.collections(side).flat_map(|it| &it.others).map(candidate));
    let (now, then) = (on(Side::Now), on(Side::Base));
    let dump: Vec<_> = inputs.dumps.others.iter().map(candidate).collect();
    // Where several dumps hold one object, the later wins.
    let latest: HashMap<_, _> = dump.iter().map(|it| (it.id(), it.document)).collect();
    let in_git = earlier_versions(&now, &then);

    let change = |it: &Candidate<'a>, now, in_git| OtherChange {
        namespace: it.namespace,
        now,
        in_git,
        in_dump: latest.get(&it.id()).copied(),
    };
    let kept = now
        .iter()
        .zip(&in_git.matches)
        .map(|(it, found)| change(it, Some(it.document), found.index().map(|at| then[at].document)));
    let moved_out: HashSet<_> = inputs.moves.other_arrivals.iter().map(|it| candidate(it).id()).collect();
    let is_deleted = |gone: &Candidate| {
        let document = gone.document;
        // Unread input tells only which of the judged kinds it names.
        let may_be_in = |unread: &&Unread| {
            let is_a_gap = unread.seriousness >= Seriousness::NotChecked && !unread.may_be_unrelated;
            (is_a_gap || document.source.location.starts_with(unread.location())) && unread.may_name(document)
        };
        owners.fate_of(document).is_none_or(|action| action == Action::Delete)
            && !(moved_out.contains(&gone.id())
                || new_unread.iter().any(may_be_in)
                || inputs.has_become_a_base(document)
                || document.is_namespace() && inputs.moves.has_templated_namespace)
    };
    let removed = then
        .iter()
        .zip(&in_git.is_taken)
        .filter(|(it, is_taken)| !**is_taken && is_deleted(it))
        .map(|(it, _)| change(it, None, Some(it.document)));
    let mut seen: HashSet<_> = now.iter().chain(&then).map(|it| it.id()).collect();
    let only_in_dump = dump.iter().filter(|it| seen.insert(it.id())).map(|it| change(it, None, None));
    kept.chain(removed).chain(only_in_dump).collect()
}
