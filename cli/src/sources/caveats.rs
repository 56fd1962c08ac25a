//! All that qualifies a run's verdict: input that is wrong, input that was not checked, and notes.

use std::collections::HashSet;

use super::inputs::Inputs;
use super::revisions::Side;
use crate::manifest::{Problem, Seriousness, Unread};

#[derive(Clone, Default)]
pub struct Caveats {
    /// Input that is wrong. Any of it makes the run exit with 2.
    pub errors: Vec<Problem>,
    /// Input that may be right, but was not checked or not compared.
    pub not_checked: Vec<Problem>,
    pub notes: Vec<String>,
    /// The first input that was not checked, leaving aside what the base had too.
    pub first_new_gap: Option<Problem>,
}

impl Caveats {
    pub fn of(inputs: &Inputs) -> Self {
        let mut caveats = Self { notes: inputs.notes.clone(), ..Self::default() };
        let in_base: HashSet<_> = inputs.revisions.unread(Side::Base).map(|unread| unread.digest).collect();
        let mut listed = HashSet::new();
        for Unread { seriousness, problem, digest, may_be_unrelated, .. } in
            inputs.revisions.unread(Side::Now).chain(&inputs.dumps.unread)
        {
            let is_new = !in_base.contains(digest);
            // What was wrong before, and is not touched, must not hold up every other change.
            let seriousness = if *seriousness == Seriousness::Wrong && !is_new {
                Seriousness::NotChecked
            } else {
                *seriousness
            };
            if seriousness == Seriousness::NotChecked && is_new && !may_be_unrelated {
                caveats.first_new_gap.get_or_insert_with(|| problem.clone());
            }
            // A file with many templates is listed once. A live cluster has no lines, and each cause counts.
            let key = (seriousness, &problem.file, problem.line.is_none().then_some(&problem.cause));
            match seriousness {
                Seriousness::Wrong | Seriousness::Failure => caveats.errors.push(problem.clone()),
                Seriousness::NotChecked if listed.insert(key) => caveats.not_checked.push(problem.clone()),
                Seriousness::Note if listed.insert(key) => caveats.notes.push(problem.to_string()),
                _ => {}
            }
        }
        if let Some(base) = &inputs.base {
            let failed_now: HashSet<_> = caveats.errors.iter().map(|error| error.file.clone()).collect();
            let failures = inputs
                .revisions
                .unread(Side::Base)
                .filter(|unread| unread.seriousness == Seriousness::Failure);
            for Unread { problem, .. } in failures.filter(|unread| !failed_now.contains(&unread.problem.file))
            {
                caveats.errors.push(Problem {
                    cause: format!("at {}, {}", base.name, problem.cause),
                    ..problem.clone()
                });
            }
        }
        caveats
    }
}
