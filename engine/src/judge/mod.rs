//! From a request to decisions: which rules run, and what comes of their findings.

mod catalogue;
pub mod checker_rules;
mod decision;
mod deletions;
mod in_force;
mod marks;
mod ratchet;
mod reference;
mod review;
mod waiver;
mod who_may_waive;

pub use catalogue::{RULES, find_rule, judges, rule_ids};
pub use checker_rules::CHECKER_RULES;
pub use decision::{Decision, Outcome, SKIP, Softening, decide_report};
pub use deletions::{guards, review_deletion, review_removals};
pub use in_force::{WaiverInForce, waivers_in_force};
pub use review::{needs_no_review, review, review_write, unreadable};
pub use waiver::{SkipList, Waiver};
