//! Other clusters, in any namespace, that have something which the one being written asks for.

use std::sync::Arc;

use crate::model::{Context, Key, Object, Resource, Selection};
use crate::read::{Known, Unverified, Weight};

/// How many listed clusters to keep for each key. One is not enough, because the list may hold the cluster
/// itself, and a few that have been deleted since.
const CANDIDATES_FOR_A_KEY: usize = 4;

pub struct Rivals<'a, K> {
    context: &'a Context<'a>,
    /// The other clusters, each with its keys. Those in the request's namespace come first, since they can be named.
    listed: Vec<(Arc<K>, Vec<Key>)>,
}

pub struct Rival {
    /// This names the cluster only if it is in the request's namespace, as the requester may not see others.
    pub description: String,
    /// The checker cannot tell whether the two are on one management cluster.
    pub may_be_elsewhere: bool,
}

impl<'a, K: Resource> Rivals<'a, K> {
    pub fn list(context: &'a Context<'a>, keys: Vec<Key>) -> Known<Self> {
        let selection = Selection { keys, in_all_namespaces: true, enough_for_a_key: CANDIDATES_FOR_A_KEY };
        let (namespace, name) = (context.request.namespace, context.request.object.metadata().name());
        let (mut listed, mut elsewhere) = (Vec::new(), Vec::new());
        for other in context.select::<K>(&selection)? {
            let keys = other.keys();
            match other.metadata() {
                metadata if metadata.namespace() != namespace => elsewhere.push((other, keys)),
                metadata if metadata.name() != name => listed.push((other, keys)),
                _ => {}
            }
        }
        listed.append(&mut elsewhere);
        Ok(Self { context, listed })
    }

    /// Finds a cluster that has `key` and lacks `but_not`. A list may be stale, so a get confirms it.
    pub fn holding(&self, key: &Key, but_not: Option<&Key>) -> Known<Option<Rival>> {
        let holds = |keys: &[Key]| keys.contains(key) && but_not.is_none_or(|other| !keys.contains(other));
        let mut holders = self.listed.iter().filter(|(_, keys)| holds(keys)).map(|(other, _)| other.as_ref());
        let rival =
            |other: &K, may_be_elsewhere| Rival { description: self.describe(other), may_be_elsewhere };
        if let Some(offline) = self.context.request.offline {
            let is_together = |other: &&K| offline.batch.is_some_and(|batch| batch.is_applied_with(*other));
            let certain = holders.clone().find(is_together).map(|other| rival(other, false));
            return Ok(certain.or_else(|| Some(rival(holders.next()?, true))));
        }
        for other in holders {
            if holds(&self.live_keys(other)?) {
                return Ok(Some(rival(other, false)));
            }
        }
        Ok(None)
    }

    fn live_keys(&self, other: &dyn Object) -> Known<Vec<Key>> {
        let live = self.context.get_in::<K>(other.metadata().namespace(), other.metadata().name());
        // The API server's error is not passed on, because it may name a cluster in another namespace.
        let live = live.map_err(|why| {
            let reason = ["cannot confirm a clash with ", &self.describe(other)].concat();
            Unverified::new(why.cause.clone(), reason).if_not_granted(Weight::Warning)
        })?;
        Ok(live.map(|live| live.keys()).unwrap_or_default())
    }

    fn describe(&self, other: &dyn Object) -> String {
        match other.metadata() {
            metadata if metadata.namespace() == self.context.request.namespace => {
                [K::KIND.name, " ", metadata.name()].concat()
            }
            _ => "a cluster in another namespace".to_owned(),
        }
    }
}
