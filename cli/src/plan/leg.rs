//! One hop of a route, as the engine is asked about it.

use cluster_lifecycle_engine::judge::{Decision, Outcome};
use cluster_lifecycle_engine::model::upgrade::{Hop, Release};
use cluster_lifecycle_engine::model::{FaultKey, Finding, Item, Minor, Update, UpdateGraph, Version};

pub struct Leg<'g> {
    pub hop: Hop,
    /// The graph that has the hop. A hop with none is only supposed.
    pub graph: Option<&'g dyn UpdateGraph>,
}

impl Leg<'_> {
    /// Stands in for whichever release a cluster would go to, so that the rules can be asked without a route.
    pub fn supposed(to: Release) -> Self {
        Self { hop: Hop::to(to), graph: None }
    }

    pub fn is_supposed(&self) -> bool {
        self.graph.is_none()
    }

    /// Whether a decision adds nothing. A step shows its own risks, and a supposed release is offered to nobody.
    pub fn makes_redundant(&self, decision: &Decision) -> bool {
        let Some(Finding { items, .. }) = not_recommended(decision) else { return false };
        let is_shown = |item: &Item| self.hop.risks.iter().any(|risk| item.key == Some(risk.key()));
        self.is_supposed() || !decision.denies && !items.is_empty() && items.iter().all(is_shown)
    }
}

/// The finding, if the decision is that this very update is at risk or is not offered.
pub fn not_recommended(decision: &Decision) -> Option<&Finding> {
    match &decision.outcome {
        Outcome::Finding(finding) if finding.key() == FaultKey::of(Update::NOT_RECOMMENDED) => Some(finding),
        _ => None,
    }
}

/// The engine's versions do not tell a pre-release from its release, so it is told of this one update only.
impl UpdateGraph for Leg<'_> {
    fn knows(&self, _version: Version) -> bool {
        true
    }

    fn updates_from(&self, _version: Version) -> Vec<Update> {
        vec![Update { version: self.hop.to.version, risks: self.hop.risks.clone() }]
    }

    fn is_dead_end(&self, version: Version, group: Option<&str>) -> bool {
        self.graph.is_some_and(|graph| graph.is_dead_end(version, group))
    }

    fn best_route(&self, from: Version, to: Minor, group: Option<&str>) -> Vec<Update> {
        self.graph.map(|graph| graph.best_route(from, to, group)).unwrap_or_default()
    }
}
