//! What the engine's decisions and a platform's remarks mean for a plan.

use cluster_lifecycle_engine::judge::{Decision, Outcome, find_rule};
use cluster_lifecycle_engine::model::upgrade::{Remark, Severity};
use cluster_lifecycle_engine::model::{Action, FaultKey};
use cluster_lifecycle_engine::read::Cause;
use foldhash::HashSet;

use super::outcome::{Remarks, tagged};

/// A rule that denies by default stands for something that the controller stops on. So its findings block
/// a plan even under settings that only warn, as during a roll-out of the policy.
pub fn severity(decision: &Decision) -> Severity {
    let denies_by_default =
        || find_rule(decision.rule).is_some_and(|rule| rule.default_action == Action::Deny);
    match &decision.outcome {
        // The policy will have the ConfigMap that these inputs lack, so onUnverified does not bear on it.
        _ if lacks_operator_range(decision) => Severity::Unverified,
        _ if decision.denies => Severity::Blocker,
        Outcome::Finding(finding) if !finding.warns_only && denies_by_default() => Severity::Blocker,
        Outcome::Finding(_) => Severity::Warning,
        _ => Severity::Unverified,
    }
}

pub fn blocks(decision: &Decision) -> bool {
    severity(decision) == Severity::Blocker
}

fn lacks_operator_range(decision: &Decision) -> bool {
    matches!(&decision.outcome, Outcome::Unverified(why) if why.cause == Cause::MissingSupportedVersions)
}

pub fn line_of(decision: &Decision) -> String {
    if lacks_operator_range(decision) {
        let text = "not checked against the operator's range; pass its ConfigMap supported-versions too";
        return tagged(decision.rule, text);
    }
    tagged(decision.rule, &decision.outcome.message())
}

impl Remarks {
    pub fn add(&mut self, severity: Severity, line: String) {
        match severity {
            Severity::Blocker => self.blockers.push(line),
            Severity::Warning => self.warnings.push(line),
            Severity::Unverified => self.unverified.push(line),
        }
    }

    /// Adds a platform's remark on a cluster, or on the pool of this name.
    pub fn add_remark(&mut self, Remark { severity, rule, text }: Remark, pool: Option<&str>) {
        let text = pool.map(|name| format!("the pool {name}: ")).unwrap_or_default() + &text;
        self.add(severity, rule.map_or_else(|| text.clone(), |rule| tagged(rule, &text)));
    }
}

/// The causes that have blocked a cluster so far. One cause holds up each later step too, and is said once.
#[derive(Default)]
pub struct KnownCauses(HashSet<FaultKey>);

impl KnownCauses {
    /// Whether this is the first time for the cause that these values identify.
    pub fn is_new(&mut self, identity: impl std::hash::Hash) -> bool {
        self.0.insert(FaultKey::of(identity))
    }

    pub fn is_new_decision(&mut self, Decision { rule, outcome, .. }: &Decision) -> bool {
        match outcome {
            Outcome::Finding(finding) => self.is_new((
                rule,
                finding.key(),
                Vec::from_iter(finding.items.iter().filter_map(|it| it.key)),
            )),
            other => self.is_new((rule, other.message())),
        }
    }
}
