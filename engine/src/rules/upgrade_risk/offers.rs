//! Compares an upgrade with the updates on offer, which come from a cluster's status or from a graph.

use crate::model::{Context, Finding, Item, ItemStyle, Report, Risk, Update, UpdateGraph, Version};
use crate::platforms::hypershift::HostedCluster;
use crate::platforms::rosa::RosaControlPlane;
use crate::read::{Cause, Known, Unverified};

pub struct Upgrade {
    pub path: &'static str,
    pub running: Version,
    pub target: Version,
}

impl Upgrade {
    pub fn at_risk(&self, risks: &[Risk], recommended: &[Version]) -> Finding {
        let Self { running, target, .. } = self;
        let item = |risk: &Risk| {
            let Risk { name, url } = risk;
            let text = if url.is_empty() { name.clone() } else { format!("{name} ({url})") };
            Item { text: text.into(), key: Some(risk.key()) }
        };
        let problem = format!("the update from {running} to {target} is not recommended, for known risks");
        self.not_recommended(problem, recommended).of_items(ItemStyle::List, risks.iter().map(item).collect())
    }

    pub fn not_offered(&self, by: &str, recommended: &[Version]) -> Finding {
        let Self { running, target, .. } = self;
        self.not_recommended(format!("{by} offers no update from {running} to {target}"), recommended)
    }

    fn not_recommended(&self, problem: String, recommended: &[Version]) -> Finding {
        Finding::new(self.path, problem, self.remedy(recommended)).keyed(Update::NOT_RECOMMENDED)
    }

    /// What the checker's graph has against this upgrade, if the checker has a graph.
    pub fn in_graph(&self, context: &Context) -> Known<Option<Finding>> {
        let Some(graph) = graph_of(context) else { return Ok(None) };
        let updates = graph.updates_from(self.running);
        let recommended = || {
            let without_risks = updates.iter().filter(|update| update.risks.is_empty());
            without_dead_ends(context, without_risks.map(|update| update.version).collect())
        };
        let covers_target = || {
            graph.knows(self.target) || updates.iter().any(|update| update.version.minor == self.target.minor)
        };
        let mut finding = match updates.iter().find(|update| update.version == self.target) {
            Some(update) if update.risks.is_empty() => return Ok(None),
            Some(update) => self.at_risk(&update.risks, &recommended()),
            None if graph.knows(self.running) && covers_target() => {
                self.not_offered("the update graph", &recommended())
            }
            None => {
                let unknown = if graph.knows(self.running) { self.target } else { self.running };
                let reason = format!("the update graph lacks {unknown}; pass its channel with --graph");
                return Err(Unverified::new(Cause::Other, reason));
            }
        };
        if let Some(remedy) = self.planners_choice(graph, channel_group(context)) {
            finding.remedy = remedy;
        }
        Ok(Some(finding))
    }

    /// Reports the objection to this upgrade, and a dead end unless the objection is sure to be shown instead.
    pub fn report(&self, objection: Option<Finding>, context: &Context, report: &mut Report) {
        let hides_a_dead_end = objection.is_some() && !context.accepts_a_risk;
        report.findings.extend(objection);
        if !hides_a_dead_end {
            report.findings.extend(self.dead_end(context));
        }
    }

    /// The warning for a move to a release from which the checker's graph has no way to the next minor.
    pub fn dead_end(&self, context: &Context) -> Option<Finding> {
        let (graph, group) = (graph_of(context)?, channel_group(context));
        let Self { path, running, target } = *self;
        let is_in_it_already = running.minor == target.minor && graph.is_dead_end(running, group);
        if is_in_it_already || !graph.is_dead_end(target, group) {
            return None;
        }
        let next = target.minor.next();
        let problem = format!("{target} is a dead end: the update graph has no way from it to {next} yet");
        let remedy = self
            .planners_choice(graph, group)
            .unwrap_or_else(|| format!("stay on {running}, unless {next} can wait for a later release"));
        // The newest patch may hold a fix that cannot wait, and a later release will open a way on.
        Some(Finding::new(path, problem, remedy).warn_only())
    }

    /// The planner's route to the target's minor as a remedy, unless that has a risk or is a dead end too.
    fn planners_choice(&self, graph: &dyn UpdateGraph, group: Option<&str>) -> Option<String> {
        let route = graph.best_route(self.running, self.target.minor, group);
        let (last, before) = route.split_last()?;
        let end = last.version;
        if route.iter().any(|update| !update.risks.is_empty()) || graph.is_dead_end(end, group) {
            return None;
        }
        let before: String =
            before.iter().map(|update| format!("{} first, and then to ", update.version)).collect();
        Some(match before.is_empty() {
            true => format!("use {end}, the best that is recommended on that minor"),
            false => format!("upgrade to {before}{end}"),
        })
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

/// The offers that a remedy may name. A dead end stays only where its minor has nothing else on offer.
pub fn without_dead_ends(context: &Context, mut offers: Vec<Version>) -> Vec<Version> {
    if let Some(graph) = graph_of(context) {
        let mut open = offers.clone();
        open.retain(|offer| !graph.is_dead_end(*offer, channel_group(context)));
        offers.retain(|offer| open.contains(offer) || open.iter().all(|other| other.minor != offer.minor));
    }
    offers
}

/// Only the commands have a graph. Saying so lets the compiler leave all that uses one out of the module.
fn graph_of<'a>(context: &Context<'a>) -> Option<&'a dyn UpdateGraph> {
    if cfg!(target_family = "wasm") { None } else { context.request.offline?.graph }
}

/// The group of the cluster's channel, such as `stable`.
fn channel_group<'a>(context: &Context<'a>) -> Option<&'a str> {
    let group_of = |channel: &'a String| Some(channel.rsplit_once('-')?.0);
    let object = context.request.object;
    match object.downcast::<RosaControlPlane>() {
        Some(RosaControlPlane { spec, .. }) => {
            spec.channel.present().and_then(group_of).or(spec.channel_group.present().map(String::as_str))
        }
        None => group_of(object.downcast::<HostedCluster>()?.spec.channel.present()?),
    }
}
