//! One thing that a change will do.

use super::size::Size;
use super::subject::{Fate, Subject};

/// The worst comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    Delete,
    Upgrade,
    Roll,
    Scale,
    Abandon,
    Create,
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Action::Delete => "delete",
            Action::Upgrade => "upgrade",
            Action::Roll => "roll",
            Action::Scale => "scale",
            Action::Abandon => "abandon",
            Action::Create => "create",
        }
    }

    /// What happens to an object that comes or goes as a whole.
    pub fn of_fate(fate: Fate) -> Option<Self> {
        match fate {
            Fate::Created => Some(Action::Create),
            Fate::Deleted => Some(Action::Delete),
            Fate::Abandoned => Some(Action::Abandon),
            Fate::Updated | Fate::Unchanged => None,
        }
    }
}

/// What the object of an effect stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Cluster,
    ControlPlane,
    /// A cluster's network and load balancers.
    Infrastructure,
    Pool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Effect {
    pub action: Action,
    pub role: Role,
    pub kind: String,
    pub namespace: String,
    pub name: String,
    /// The [`Subject::id`] of the object. For a part of a topology, it is the Cluster's.
    pub subject: usize,
    /// The name of the cluster that a part belongs to.
    pub cluster: Option<String>,
    /// It comes or goes together with its cluster, which has an effect of its own.
    pub follows_cluster: bool,
    /// The size after the change, or before it for a deletion. For an upgrade it is that of the control
    /// plane, if its nodes are replaced.
    pub nodes: Option<Size>,
    /// This is set only if the size changes.
    pub nodes_before: Option<Size>,
    /// The versions that an upgrade goes from and to.
    pub versions: Option<[String; 2]>,
    /// Each completes the words "because of".
    pub reasons: Vec<String>,
    /// The files do not tell whether it will happen.
    pub may: bool,
    /// The nodes are restarted where they stand, and not replaced.
    pub in_place: bool,
    /// What holds it back, in words that follow "waits", such as `until the pause ends`.
    pub waits: Option<&'static str>,
}

impl Effect {
    pub fn new(action: Action, role: Role, subject: Subject) -> Self {
        Self {
            action,
            role,
            kind: subject.kind.to_owned(),
            namespace: subject.namespace.to_owned(),
            name: subject.name.to_owned(),
            subject: subject.id,
            cluster: None,
            follows_cluster: false,
            nodes: None,
            nodes_before: None,
            versions: None,
            reasons: Vec::new(),
            may: false,
            in_place: false,
            waits: None,
        }
    }

    /// The effect on a part of a cluster, if the part comes or goes as a whole. A deleted cluster takes its
    /// parts with it, whatever becomes of their manifests.
    pub fn of_whole_part(part: Subject, role: Role, fate_of_cluster: Option<Fate>) -> Option<Self> {
        let is_taken_along = fate_of_cluster == Some(Fate::Deleted) && part.fate != Fate::Created;
        let fate = if is_taken_along { Fate::Deleted } else { part.fate };
        let reasons = (fate != part.fate).then(|| "the cluster's deletion".to_owned()).into_iter().collect();
        let effect = Self::new(Action::of_fate(fate)?, role, part);
        Some(Self { follows_cluster: fate_of_cluster == Some(fate), reasons, ..effect })
    }

    /// Gives an effect on a whole part the size that counts for its action.
    pub fn with_sizes(self, [before, after]: [Option<Size>; 2]) -> Self {
        Self { nodes: if self.action == Action::Delete { before } else { after }, ..self }
    }

    pub fn in_cluster(self, name: Option<&str>) -> Self {
        Self { cluster: name.map(str::to_owned), ..self }
    }
}
