//! Remembers the results of work that is asked for again and again.

use std::hash::Hash;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use foldhash::HashMap;

use super::programs::{Complaint, complaint};

/// A [`Complaint`] is remembered too. A fault of the machine is not.
pub struct Memo<K, V>(Mutex<HashMap<K, Arc<Slot<V>>>>);

type Slot<V> = Mutex<Option<Result<V, String>>>;

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// Whoever asks for the same key meanwhile waits. So `work` must not use Rayon, which might hand this
    /// thread that very job.
    pub fn get_or_wait(&self, key: K, work: impl FnOnce() -> Result<V>) -> Result<V> {
        let slot = self.slot(key);
        let mut known = slot.lock().expect("no holder panics");
        let result = match known.take() {
            Some(result) => result,
            None => unless_the_machine_failed(work())?,
        };
        known.insert(result).clone().map_err(complaint)
    }

    /// Whoever asks for the same key meanwhile does the work again.
    pub fn get(&self, key: K, work: impl FnOnce() -> Result<V>) -> Result<V> {
        let slot = self.slot(key);
        let known = slot.lock().expect("no holder panics").clone();
        let result = match known {
            Some(result) => result,
            None => unless_the_machine_failed(work())?,
        };
        slot.lock().expect("no holder panics").get_or_insert(result).clone().map_err(complaint)
    }

    fn slot(&self, key: K) -> Arc<Slot<V>> {
        self.0.lock().expect("no holder panics").entry(key).or_default().clone()
    }
}

/// The inner error is the text of a [`Complaint`].
pub fn unless_the_machine_failed<V>(result: Result<V>) -> Result<Result<V, String>> {
    match result {
        Err(error) if error.is::<Complaint>() => Ok(Err(format!("{error:#}"))),
        result => result.map(Ok),
    }
}
