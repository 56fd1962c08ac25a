//! What the API server and the providers' webhooks would refuse after the merge, and what the change would
//! leave without effect or without its target. Only the checker has these rules.

mod crd;
mod difference;
mod fields;
mod objects;
mod openapi;
mod references;
mod refusal;
mod rules;
mod templates;
mod webhooks;

pub use self::refusal::Refusal;
pub use self::rules::Rules;
