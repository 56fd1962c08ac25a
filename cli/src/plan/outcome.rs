//! What the planner has to say of one cluster. This is also the shape of `--format json`.
//!
//! Text in here is raw: only `output` escapes it.

use cluster_lifecycle_engine::model::upgrade::{Edit, Release};
use serde::Serialize;

use super::fleet::{FleetObject, ObjectId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Ready,
    Upgrading,
    Done,
    Blocked,
    Unknown,
}

impl State {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ready => "ready",
            Self::Upgrading => "upgrading",
            Self::Done => "done",
            Self::Blocked => "blocked",
            Self::Unknown => "unknown",
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Outcome {
    #[serde(skip)]
    pub object: ObjectId,
    pub kind: &'static str,
    pub namespace: String,
    pub name: String,
    pub file: String,
    pub running: Option<String>,
    pub upgrading_to: Option<String>,
    pub state: State,
    pub pools: Vec<PoolSummary>,
    #[serde(flatten)]
    pub remarks: Remarks,
    pub steps: Vec<Step>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PoolSummary {
    pub kind: &'static str,
    pub name: String,
    pub running: Option<String>,
    pub upgrading_to: Option<String>,
    /// Below 0 for a pool on a later minor than its cluster.
    pub minors_behind: Option<i64>,
}

#[derive(Default, Serialize)]
pub struct Remarks {
    pub blockers: Vec<String>,
    pub warnings: Vec<String>,
    pub unverified: Vec<String>,
}

/// What a step does. Between one hop and the next, steps come in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum StepEffect {
    /// It upgrades the control plane.
    Hop,
    /// It takes back what only an upgrade needed, such as an acknowledgement.
    CleanUp,
    /// It makes the control plane's spec name the release that it already runs.
    StaleSpec,
    /// It upgrades a pool.
    Pool,
}

#[derive(Serialize)]
pub struct Step {
    pub kind: &'static str,
    pub name: String,
    #[serde(skip)]
    pub object: ObjectId,
    #[serde(skip)]
    pub effect: StepEffect,
    pub from: Release,
    pub to: Release,
    pub risks: Vec<Risk>,
    /// These edits of the object are to be made in one update.
    pub changes: Vec<Edit>,
    pub warnings: Vec<String>,
    pub unverified: Vec<String>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Risk {
    pub name: String,
    pub url: String,
}

impl Step {
    pub fn new(
        effect: StepEffect,
        object: FleetObject,
        from: &Release,
        to: &Release,
        changes: Vec<Edit>,
    ) -> Self {
        Self {
            kind: object.kind().name,
            name: object.name().to_owned(),
            object: object.id(),
            effect,
            from: from.clone(),
            to: to.clone(),
            risks: Vec::new(),
            changes,
            warnings: Vec::new(),
            unverified: Vec::new(),
        }
    }
}

impl Outcome {
    pub fn unknown(object: FleetObject) -> Self {
        Self {
            object: object.id(),
            kind: object.kind().name,
            namespace: object.namespace().to_owned(),
            name: object.name().to_owned(),
            file: object.file().to_owned(),
            running: None,
            upgrading_to: None,
            state: State::Unknown,
            pools: Vec::new(),
            remarks: Remarks::default(),
            steps: Vec::new(),
        }
    }

    /// What was not verified, for the cluster and for its steps.
    pub fn unverified(&self) -> impl Iterator<Item = &String> {
        self.remarks.unverified.iter().chain(self.steps.iter().flat_map(|step| &step.unverified))
    }
}

/// A line of the planner's own, in the form that the policy gives its findings.
pub fn tagged(rule: &str, text: &str) -> String {
    format!("[{rule}] {text}")
}
