//! What a rule is made of.

use crate::model::{Action, Change, Context, Kind, Object, Report, Settings};
use crate::platforms::deletion::Role;
use crate::platforms::{KINDS, every_kind};
use crate::read::Known;

pub struct Rule {
    pub id: &'static str,
    pub default_action: Action,
    /// Such a rule only warns on a dry run, since the other object may be about to change.
    pub compares_pool_with_cluster: bool,
    pub skipped_by_hypershift_annotation: bool,
    /// Such a rule also judges DELETE requests. A waiver must name it, and must have been stored beforehand.
    pub judges_deletions: bool,
    /// This rule's warnings are dropped when that other rule has a finding, since they would repeat it.
    pub repeats: Option<&'static Rule>,
    pub checks: &'static [&'static dyn AnyCheck],
}

impl Rule {
    pub const fn new(id: &'static str, default_action: Action) -> Self {
        Self {
            id,
            default_action,
            compares_pool_with_cluster: false,
            skipped_by_hypershift_annotation: false,
            judges_deletions: false,
            repeats: None,
            checks: &[],
        }
    }

    pub fn action(&self, settings: &Settings) -> Action {
        settings.action(self.id, self.default_action)
    }

    /// Whether it judges the writes of this kind.
    pub fn judges(&self, kind: &Kind) -> bool {
        self.checks.iter().any(|check| check.judges(kind))
    }

    /// The kinds whose writes or deletions it judges.
    pub fn kinds(&self) -> Vec<&'static Kind> {
        if self.judges_deletions {
            return every_kind().filter(|kind| Role::of(kind).is_some()).collect();
        }
        let mut kinds = Vec::new();
        for check in self.checks {
            for &kind in KINDS {
                if check.judges(kind) && !kinds.contains(&kind) {
                    kinds.push(kind);
                }
            }
        }
        kinds
    }
}

/// Whether an update, from the old object to the new, touches what a check judges.
type Touches<K> = fn(&K, &K) -> bool;
/// An error leaves the rest of the check unverified, and keeps what it has already reported.
type Run<K> = fn(&Change<K>, &mut Report) -> Known<()>;

/// The part of a rule that judges, in one way, the kinds that are read as `K`.
pub struct Check<K> {
    on_create: bool,
    touches: Touches<K>,
    is_of_state: bool,
    run: Run<K>,
}

impl<K> Check<K> {
    /// Judges an object as it stands. On an update, review drops the faults that the old object has too.
    pub const fn of_state(touches: Touches<K>, run: Run<K>) -> Self {
        Self { on_create: true, touches, is_of_state: true, run }
    }

    /// Judges the step from the old object, or from nothing, to the new one.
    pub const fn of_change(touches: Touches<K>, run: Run<K>) -> Self {
        Self { on_create: true, touches, is_of_state: false, run }
    }

    pub const fn on_update(touches: Touches<K>, run: Run<K>) -> Self {
        Self { on_create: false, touches, is_of_state: false, run }
    }

    pub const fn on_create(run: Run<K>) -> Self {
        Self { on_create: true, touches: |_, _| false, is_of_state: false, run }
    }
}

/// A [`Check`], for code that does not know its kind.
pub trait AnyCheck: Sync {
    fn judges(&self, kind: &Kind) -> bool;
    fn is_of_state(&self) -> bool;
    fn is_called_for(&self, old: Option<&dyn Object>, new: &dyn Object) -> bool;
    fn run(&self, context: &Context, report: &mut Report) -> Known<()>;
}

impl<K: Object> AnyCheck for Check<K> {
    fn judges(&self, kind: &Kind) -> bool {
        kind.is_read_as::<K>()
    }

    fn is_of_state(&self) -> bool {
        self.is_of_state
    }

    fn is_called_for(&self, old: Option<&dyn Object>, new: &dyn Object) -> bool {
        let Some(new) = new.downcast() else { return false };
        old.and_then(|old| old.downcast()).map_or(self.on_create, |old| (self.touches)(old, new))
    }

    fn run(&self, context: &Context, report: &mut Report) -> Known<()> {
        Change::new(context).map_or(Ok(()), |change| (self.run)(&change, report))
    }
}
