//! A component may not be given a flag or a feature gate that its version refuses.

use super::Rule;
use crate::model::Action;

pub static RULE: Rule = Rule::new("removed-flag", Action::Deny);
