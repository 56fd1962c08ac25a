//! A protected cluster, pool or Namespace may not be deleted.

use super::Rule;
use crate::model::Action;

pub static RULE: Rule = Rule::new("deletion-guard", Action::Deny);
