//! The rules that only the checker runs, because in a cluster the API server or a provider does their work.
//!
//! Their checks and pages are in the checker. The engine knows their IDs, so that one file of settings and one
//! waiver are valid in both places.

use crate::model::Action;
use crate::rules::Rule;

pub static CRD_SCHEMA: Rule = Rule::new("crd-schema", Action::Deny);
pub static PROVIDER_WEBHOOK: Rule = Rule::new("provider-webhook", Action::Deny);
pub static TEMPLATE_EDIT: Rule = Rule::new("template-edit", Action::Warn);
pub static MISSING_REFERENCE: Rule = Rule::new("missing-reference", Action::Deny);

pub static CHECKER_RULES: &[&Rule] = &[&CRD_SCHEMA, &PROVIDER_WEBHOOK, &TEMPLATE_EDIT, &MISSING_REFERENCE];
