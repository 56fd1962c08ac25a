//! Effects in words. The text in here is raw, and each format makes it safe in its own way.

use cluster_lifecycle_engine::model::effect::{Action, Effect, Role, Size};

use super::forecast::{Effects, PlacedEffect};
use crate::console::counted;

/// More reasons than this are only counted.
const REASONS_SHOWN: usize = 3;

/// One number of the totals.
struct Total {
    count: Size,
    noun: &'static str,
    /// For example `deleted` or `may be replaced`.
    outcome: String,
}

impl Effects<'_> {
    /// For example `1 cluster deleted, 2 upgraded, 46 nodes replaced`.
    pub fn totals(&self) -> String {
        let mut totals: Vec<(_, Total)> = Vec::new();
        for (rank, part) in self.immediate.iter().flat_map(|placed| counts_of(&placed.effect)) {
            match totals.iter_mut().find(|(known, _)| *known == rank) {
                Some((_, total)) => total.count = [total.count, part.count].into_iter().sum(),
                None => totals.push((rank, part)),
            }
        }
        totals.sort_by_key(|(rank, _)| *rank);
        let mut last_noun = "";
        let words = totals.into_iter().map(|(_, Total { count, noun, outcome })| {
            let is_repeat = std::mem::replace(&mut last_noun, noun) == noun;
            let plural = if count == Size::exactly(1) { "" } else { "s" };
            if is_repeat { format!("{count} {outcome}") } else { format!("{count} {noun}{plural} {outcome}") }
        });
        let mut words: Vec<_> = words.collect();
        if self.unknown > 0 {
            words.push(format!("unknown for {} that could not be compared", counted(self.unknown, "object")));
        }
        match (words.is_empty(), self.waiting.is_empty()) {
            (false, _) => words.join(", "),
            (true, true) => "none".to_owned(),
            (true, false) => "none yet".to_owned(),
        }
    }

    /// The whole as plain lines, which is how the text report ends.
    pub fn lines(&self) -> Vec<String> {
        let line = |placed: &PlacedEffect| format!("  {:<8} {}", placed.label(), placed.description());
        let mut lines = vec![format!("Effects: {}", self.totals())];
        lines.extend(self.immediate.iter().map(line));
        lines.extend((!self.waiting.is_empty()).then(|| "Effects that wait:".to_owned()));
        lines.extend(self.waiting.iter().map(line));
        lines
    }
}

/// What an effect adds to the totals, each with its place among them.
fn counts_of(effect: &Effect) -> Vec<((Action, bool, Role, bool), Total)> {
    let Effect { action, role, may, in_place, nodes, .. } = *effect;
    let total = |count, noun, done| Total {
        count,
        noun,
        outcome: format!("{}{done}", if may { "may be " } else { "" }),
    };
    let noun = match role {
        Role::Cluster => "cluster",
        Role::ControlPlane => "control plane",
        Role::Infrastructure => "cluster network",
        Role::Pool => "pool",
    };
    let done = match action {
        Action::Delete => "deleted",
        Action::Upgrade => "upgraded",
        Action::Roll => "rolled",
        Action::Scale => "scaled",
        Action::Abandon => "abandoned",
        Action::Create => "created",
    };
    let rolled = nodes.filter(|_| matches!(action, Action::Roll | Action::Upgrade));
    let of_nodes = rolled.map(|nodes| {
        let done = if in_place { "restarted" } else { "replaced" };
        ((Action::Roll, may, Role::Cluster, in_place), total(nodes, "node", done))
    });
    // A roll counts in nodes, unless their number is unknown.
    let is_counted = !effect.follows_cluster && (action != Action::Roll || rolled.is_none());
    let of_objects = is_counted.then(|| ((action, may, role, false), total(Size::exactly(1), noun, done)));
    of_objects.into_iter().chain(of_nodes).collect()
}

impl PlacedEffect<'_> {
    /// For example `roll` or `may roll`.
    pub fn label(&self) -> String {
        format!("{}{}", if self.effect.may { "may " } else { "" }, self.effect.action.name())
    }

    /// For example `NodePool clusters/prod-gpu, 40 nodes, because of the cluster's spec.pullSecret.name`.
    pub fn description(&self) -> String {
        let effect = &self.effect;
        let mut parts = vec![format!("{} {}/{}", effect.kind, effect.namespace, effect.name)];
        parts.extend(effect.versions.iter().map(|[from, to]| format!("{from} to {to}")));
        parts.extend(effect.nodes.map(|nodes| {
            let before = effect.nodes_before.map(|before| format!(" (was {before})")).unwrap_or_default();
            match effect.action {
                Action::Delete | Action::Abandon | Action::Create => format!("with {}", nodes.in_nodes()),
                Action::Upgrade => format!("replacing the control plane's {}{before}", nodes.in_nodes()),
                Action::Roll if effect.in_place => format!("{}{before} restarted in place", nodes.in_nodes()),
                Action::Roll | Action::Scale => format!("{}{before}", nodes.in_nodes()),
            }
        }));
        let cluster = effect.cluster.as_ref().filter(|_| effect.action == Action::Create);
        parts.extend(cluster.map(|name| format!("in the cluster {name}")));
        parts.extend((effect.action == Action::Abandon).then(|| "left running outside Git".to_owned()));
        if !effect.reasons.is_empty() {
            let mut reasons: Vec<_> = effect.reasons.iter().take(REASONS_SHOWN).cloned().collect();
            let more = effect.reasons.len() - reasons.len();
            reasons.extend((more > 0).then(|| format!("{more} more")));
            parts.push(format!("because of {}", reasons.join(" and ")));
        }
        parts.extend(effect.waits.map(|until| format!("but waits {until}")));
        parts.join(", ")
    }
}
