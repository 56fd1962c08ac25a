//! A change to a cluster should not replace its pools' nodes unawares.

use super::Rule;
use crate::model::Action;

pub static RULE: Rule = Rule::new("node-rollout", Action::Warn);
