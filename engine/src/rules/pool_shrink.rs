//! A pool should not lose its nodes because `replicas` was dropped.

use super::Rule;
use crate::model::Action;

pub static RULE: Rule = Rule::new("pool-shrink", Action::Warn);
