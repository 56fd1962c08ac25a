//! A graph that works out the routes to each target once, for the planner and for the checker's remedies.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use cluster_lifecycle_engine::model::upgrade::{GROUPS, Hop, Release};
use cluster_lifecycle_engine::model::{Minor, Update, UpdateGraph, Version};
use foldhash::HashMap;

use super::merged::MergedGraph;
use super::reply::Reply;
use super::routes::{Routes, is_open_to};
use super::target::Target;

/// A target, its name and a channel group. The name tells 4.23 from 5.0, which are equal as minors.
type Destination = (Target, String, Option<&'static str>);

pub struct Graph<'a> {
    merged: Arc<MergedGraph<'a>>,
    routes: Mutex<HashMap<Destination, Arc<Routes<'a>>>>,
}

impl<'a> Graph<'a> {
    pub fn new(replies: impl IntoIterator<Item = &'a Reply>) -> Self {
        Self { merged: MergedGraph::new(replies).into(), routes: Mutex::default() }
    }

    /// If the `group` is one of OpenShift's own, the routes keep to its channels.
    pub fn routes(&self, target: Target, group: Option<&str>) -> Arc<Routes<'a>> {
        let group = known_group(group);
        let mut known = self.routes.lock().expect("no holder panics");
        let work_out = || Routes::new(self.merged.clone(), target, group).into();
        known.entry((target, target.to_string(), group)).or_insert_with(work_out).clone()
    }

    /// The newest release of the same minor that updates lead to, which may be `from` itself. Updates with a
    /// known risk count only if `takes_risks`. None if the graph lacks `from`.
    pub fn newest_patch(&self, from: &Release, group: Option<&str>, takes_risks: bool) -> Option<Release> {
        let (nodes, group) = (&self.merged.nodes, known_group(group));
        let (mut newest, mut reached) = (None, BTreeSet::from([*nodes.get_key_value(from)?.0]));
        while let Some(release) = reached.pop_first() {
            let later =
                nodes[release].updates.range::<&Release, _>(release..).filter(|(to, _)| **to != release);
            for (&to, risks) in later.take_while(|(to, _)| to.version.minor == from.version.minor) {
                let is_wanted = (takes_risks || risks.is_empty()) && !reached.contains(to);
                reached.extend((is_wanted && is_open_to(group, to, &nodes[to])).then_some(to));
            }
            newest = Some(release);
        }
        newest.cloned()
    }
}

fn known_group(group: Option<&str>) -> Option<&'static str> {
    GROUPS.into_iter().find(|known| Some(*known) == group)
}

impl UpdateGraph for Graph<'_> {
    fn knows(&self, version: Version) -> bool {
        self.merged.nodes.contains_key(&Release::from(version))
    }

    fn updates_from(&self, version: Version) -> Vec<Update> {
        let node = self.merged.nodes.get(&Release::from(version));
        let released = node.into_iter().flat_map(|node| &node.updates).filter(|(to, _)| to.is_final);
        released.map(|(to, risks)| Update { version: to.version, risks: risks.to_vec() }).collect()
    }

    fn is_dead_end(&self, version: Version, group: Option<&str>) -> bool {
        self.knows(version) && self.routes(version.minor.into(), group).is_dead_end(&version.into())
    }

    fn best_route(&self, from: Version, to: Minor, group: Option<&str>) -> Vec<Update> {
        let from = Release::from(from);
        let within = |group| {
            let routes = self.routes(to.into(), group);
            Some(routes.hops(&from, routes.options(&from).min()?))
        };
        let hops = within(group).or_else(|| within(None)).unwrap_or_default();
        hops.into_iter().map(|Hop { to, risks, .. }| Update { version: to.version, risks }).collect()
    }
}
