//! What the planner has to say of one cluster. This is also the shape of `--format json`.
//!
//! Text in here is raw: only `output` escapes it.

use std::fmt;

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
    /// The objects that name its versions. The first is that of its control plane.
    #[serde(skip)]
    pub members: Vec<ObjectId>,
    /// It has a status, in which an upgrade under way would show.
    #[serde(skip)]
    pub is_observed: bool,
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
    pub from: StepVersion,
    pub to: StepVersion,
    pub risks: Vec<Risk>,
    /// These edits of the object are to be made in one update.
    pub changes: Vec<Edit>,
    /// The machine template that the edits refer to, which has to be made with them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<NewTemplate>,
    pub warnings: Vec<String>,
    pub unverified: Vec<String>,
}

/// A copy of a machine template, with another name and another image.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NewTemplate {
    pub kind: &'static str,
    pub name: String,
    pub copy_of: String,
    /// The object of the inputs that it stems from.
    #[serde(skip)]
    pub original: ObjectId,
    pub changes: Vec<Edit>,
}

/// The version that a step starts from or goes to.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum StepVersion {
    OpenShift(Release),
    /// EKS names no patch.
    Kubernetes {
        minor: u32,
        patch: Option<u32>,
    },
}

impl StepVersion {
    /// Such as `4.19` or `1.34`.
    pub fn minor(&self) -> String {
        match self {
            Self::OpenShift(release) => release.version.minor.to_string(),
            Self::Kubernetes { minor, .. } => format!("1.{minor}"),
        }
    }
}

impl From<&Release> for StepVersion {
    fn from(release: &Release) -> Self {
        Self::OpenShift(release.clone())
    }
}

impl fmt::Display for StepVersion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OpenShift(release) => release.fmt(f),
            Self::Kubernetes { minor, patch: None } => write!(f, "v1.{minor}"),
            Self::Kubernetes { minor, patch: Some(patch) } => write!(f, "v1.{minor}.{patch}"),
        }
    }
}

impl Serialize for StepVersion {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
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
        from: impl Into<StepVersion>,
        to: impl Into<StepVersion>,
        changes: Vec<Edit>,
    ) -> Self {
        Self {
            kind: object.kind().name,
            name: object.name().to_owned(),
            object: object.id(),
            effect,
            from: from.into(),
            to: to.into(),
            risks: Vec::new(),
            changes,
            template: None,
            warnings: Vec::new(),
            unverified: Vec::new(),
        }
    }
}

impl Outcome {
    pub fn unknown(object: FleetObject) -> Self {
        Self {
            object: object.id(),
            members: Vec::new(),
            is_observed: false,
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

    pub fn is_held_up(&self) -> bool {
        matches!(self.state, State::Blocked | State::Unknown)
    }

    /// The steps to make first, and together: one for the control plane, or one for each of some pools.
    pub fn next_steps(&self) -> &[Step] {
        let are_pools = |a: &Step, b: &Step| (a.effect, b.effect) == (StepEffect::Pool, StepEffect::Pool);
        self.steps.chunk_by(are_pools).next().unwrap_or_default()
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
