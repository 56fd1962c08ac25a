//! What a run has to report, whatever the format.

use std::time::SystemTime;

use cluster_lifecycle_engine::judge::waivers_in_force;

use crate::changes::{Action, Changes};
use crate::check::effects::Effects;
use crate::check::finding::{Finding, Severity};
use crate::console::{counted, printable};
use crate::manifest::Problem;
use crate::manifest::kinds::is_judged;
use crate::sources::{Caveats, Inputs, LIVE_NAME};
use crate::system::paths::{STDIN_NAME, name_in_repository};

const NOTHING_FOUND: &str = "found no HyperShift, ROSA or Cluster API object to check";

pub struct Report<'a> {
    pub findings: Vec<Finding<'a>>,
    pub caveats: Caveats,
    /// What the change will do. None for a run that does not compare.
    pub effects: Option<Effects<'a>>,
    /// How many waivers the objects in the paths have that are honoured now.
    pub waivers: usize,
    /// How many objects were judged.
    pub objects: usize,
    /// How many roots were not rendered, because neither the change nor its rules reach them.
    pub unchanged_roots: usize,
    /// For a run that compares, how many objects there are of each sort, such as `(2, "new")`.
    sorts: Option<[(usize, &'static str); 6]>,
}

impl<'a> Report<'a> {
    pub fn new(inputs: &'a Inputs, changes: &'a Changes<'a>, findings: Vec<Finding<'a>>) -> Self {
        let judged = || {
            changes
                .remaining
                .iter()
                .chain(&changes.removed)
                .filter(|it| it.is_in_paths && is_judged(it.manifest.kind))
        };
        let count =
            |is_counted: fn(&Action) -> bool| judged().filter(|change| is_counted(&change.action)).count();
        let sorts = [
            (count(|action| *action == Action::Create), "new"),
            (count(|action| *action == Action::Update), "updated"),
            (count(|action| *action == Action::Unchanged), "unchanged"),
            (count(|action| matches!(action, Action::NotCompared(_))), "not compared"),
            (count(|action| *action == Action::Delete), "deleted"),
            (count(|action| *action == Action::Abandon), "abandoned"),
        ];
        let objects =
            changes.remaining.iter().filter(|it| it.is_in_paths && is_judged(it.manifest.kind)).count();
        let (unchanged_roots, caveats) = (inputs.revisions.postponed(), changes.caveats.clone());
        let (effects, waivers) = (Effects::of(inputs, changes), count_waivers(inputs, changes));
        let sorts = inputs.compares.then_some(sorts);
        let mut report = Self { findings, caveats, effects, waivers, objects, unchanged_roots, sorts };
        if let Some(gap) = report.caveats.first_new_gap.take().filter(|_| report.is_empty()) {
            report
                .caveats
                .errors
                .push(Problem { cause: format!("{}; so nothing could be checked", gap.cause), ..gap });
        }
        report
    }

    /// Whether no object was found.
    pub fn is_empty(&self) -> bool {
        self.objects == 0 && self.unchanged_roots == 0 && self.findings.is_empty()
    }

    pub fn denies(&self) -> bool {
        self.findings.iter().any(|finding| finding.decision.denies)
    }

    pub(super) fn notes(&self) -> Vec<String> {
        self.caveats.notes.iter().cloned().chain(self.is_empty().then(|| NOTHING_FOUND.to_owned())).collect()
    }

    /// The effects as lines that are safe to print.
    pub(super) fn lines_of_effects(&self) -> Vec<String> {
        self.effects.iter().flat_map(Effects::lines).map(|line| printable(&line)).collect()
    }

    /// The findings that are about a file, and not about the whole run.
    pub(super) fn placed_findings(&self) -> impl Iterator<Item = &Finding<'a>> {
        self.findings.iter().filter(|finding| !finding.lacks_supported_versions())
    }

    /// One sentence for all the findings that are not placed, and whether they are denials.
    pub(super) fn missing_supported_versions(&self) -> Option<(String, bool)> {
        let first = self.findings.iter().find(|finding| finding.lacks_supported_versions())?;
        let sentence = format!(
            "[{}] was not checked against the operator's range; pass its ConfigMap supported-versions with --previous",
            first.decision.rule
        );
        Some((sentence, first.decision.denies))
    }

    /// For example `Checked 4 objects (2 new, 2 updated): 1 denial, 1 not checked.`
    pub(super) fn summary(&self) -> String {
        let unrendered = match self.unchanged_roots {
            0 => String::new(),
            roots => format!(" Left out {} that the change does not reach.", counted(roots, "root")),
        };
        let waivers = match self.waivers {
            0 => String::new(),
            waivers => format!(" {} in force.", counted(waivers, "waiver")),
        };
        format!("{}: {}.{waivers}{unrendered}", self.what_was_checked(), self.what_was_found())
    }

    fn what_was_checked(&self) -> String {
        let checked = format!("Checked {}", counted(self.objects, "object"));
        let Some(sorts) = self.sorts.filter(|sorts| sorts.iter().any(|(count, _)| *count > 0)) else {
            return if self.is_empty() { "Nothing checked".into() } else { checked };
        };
        let shown = sorts.iter().enumerate().filter(|(index, (count, _))| *index < 2 || *count > 0);
        format!(
            "{checked} ({})",
            shown.map(|(_, (count, sort))| format!("{count} {sort}")).collect::<Vec<_>>().join(", ")
        )
    }

    fn what_was_found(&self) -> String {
        let count = |severity| {
            let is_counted =
                |finding: &&Finding| finding.decision.denies || !finding.lacks_supported_versions();
            self.findings.iter().filter(is_counted).filter(|finding| finding.severity() == severity).count()
        };
        let some = |count, noun| (count > 0).then(|| counted(count, noun));
        let some_that_are = |count: usize, state| (count > 0).then(|| format!("{count} {state}"));
        let findings = [
            some(count(Severity::Deny), "denial"),
            some(count(Severity::Warn), "warning"),
            some_that_are(count(Severity::Unverified), "unverified"),
            some_that_are(count(Severity::Skipped), "skipped"),
        ];
        let mut parts: Vec<_> = findings.into_iter().flatten().collect();
        if parts.is_empty() {
            parts.push(if self.is_empty() { NOTHING_FOUND } else { "no findings" }.into());
        }
        parts.extend(some_that_are(self.caveats.not_checked.len(), "not checked"));
        parts.extend(some(self.caveats.errors.len(), "input error"));
        parts.join(", ")
    }
}

fn count_waivers(inputs: &Inputs, changes: &Changes) -> usize {
    let (in_paths, now) = (changes.remaining.iter().filter(|change| change.is_in_paths), SystemTime::now());
    in_paths.map(|change| waivers_in_force(change.object.as_ref(), &inputs.settings, now).len()).sum()
}

/// The name by which a code host knows a file. Standard input and a cluster have none.
pub(super) fn name_on_code_host(file: &str) -> Option<String> {
    (![STDIN_NAME, LIVE_NAME].contains(&file)).then(|| name_in_repository(file))
}
