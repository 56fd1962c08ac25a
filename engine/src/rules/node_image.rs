//! A machine's image must fit its Kubernetes version.

use super::Rule;
use crate::model::Action;

pub static RULE: Rule = Rule::new("node-image", Action::Deny);
