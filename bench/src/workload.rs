//! The requests and settings that every policy in the benchmark is given.

use anyhow::Result;
use serde_json::Value;
use testbed::files::{files_in, in_project, read_document, stem};

/// The requests that set or change a field which a rule compares with other objects.
pub const MAY_LOOK_UP: [&str; 2] = ["cluster-create", "rosacontrolplane-gated"];
pub const DENIED: [&str; 2] = ["awsmachine-denied", "rosacontrolplane-gated"];

pub fn requests() -> Result<Vec<(String, Value)>> {
    let paths = files_in(&in_project("bench/requests"))?;
    paths.iter().map(|path| Ok((stem(path), read_document(path)?))).collect()
}

pub fn settings() -> Result<Value> {
    read_document(&in_project("bench/settings.yaml"))
}
