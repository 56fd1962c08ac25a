//! An upgrade beside the updates on offer, from a cluster's status or from a graph.

use crate::model::{Context, Finding, Risk, Version};
use crate::read::{Cause, Known, Unverified};

pub struct Upgrade {
    pub path: &'static str,
    pub running: Version,
    pub target: Version,
}

impl Upgrade {
    pub fn at_risk(&self, risks: &[Risk], recommended: &[Version]) -> Finding {
        let Self { path, running, target } = self;
        let named = risks
            .iter()
            .map(|Risk { name, url }| if url.is_empty() { name.clone() } else { format!("{name} ({url})") });
        let problem = format!("the update from {running} to {target} is not recommended, for known risks");
        Finding::new(*path, problem, self.remedy(recommended)).listing(named.collect())
    }

    pub fn not_offered(&self, by: &str, recommended: &[Version]) -> Finding {
        let Self { path, running, target } = self;
        Finding::new(
            *path,
            format!("{by} offers no update from {running} to {target}"),
            self.remedy(recommended),
        )
    }

    /// What the checker's graph says, if it has one.
    pub fn in_graph(&self, context: &Context) -> Known<Option<Finding>> {
        let Some(graph) = context.request.offline.and_then(|offline| offline.graph) else { return Ok(None) };
        let updates = graph.updates_from(self.running);
        let recommended: Vec<_> =
            updates.iter().filter(|update| update.risks.is_empty()).map(|update| update.version).collect();
        if let Some(update) = updates.iter().find(|update| update.version == self.target) {
            return Ok((!update.risks.is_empty()).then(|| self.at_risk(&update.risks, &recommended)));
        }
        let covers_target = graph.knows(self.target)
            || updates.iter().any(|update| update.version.minor == self.target.minor);
        let unknown = if graph.knows(self.running) { self.target } else { self.running };
        match graph.knows(self.running) && covers_target {
            true => Ok(Some(self.not_offered("the update graph", &recommended))),
            false => Err(Unverified::new(
                Cause::Other,
                format!("the update graph lacks {unknown}; pass its channel with --graph"),
            )),
        }
    }

    fn remedy(&self, recommended: &[Version]) -> String {
        let newest_on = |version: Version| {
            recommended.iter().filter(|offer| offer.minor == version.minor && **offer > self.running).max()
        };
        match (newest_on(self.target), newest_on(self.running)) {
            (Some(offer), _) => format!("use {offer}, the newest that is recommended on that minor"),
            (_, Some(offer)) => format!("upgrade to {offer} first, and see what is offered from there"),
            _ => format!("stay on {} until an update is recommended", self.running),
        }
    }
}
