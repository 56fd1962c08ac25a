//! From a request to decisions: which rules run, and what comes of their findings.

mod catalogue;
mod marks;
mod ratchet;
mod reference;
mod review;
mod waivers;

pub use catalogue::{RULES, find_rule, judges, rule_ids};
pub use review::{Decision, Outcome, SKIP, Softening, needs_no_review, review, review_write, unreadable};
pub use waivers::SkipList;
