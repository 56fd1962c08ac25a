//! What the rules may know because a whole commit is judged at once.

use std::sync::{Arc, Mutex, OnceLock};

use cluster_lifecycle_engine::model::{Batch, Object, SharedResult};
use foldhash::HashMap;

use crate::changes::{Index, ObjectChange};

/// The results that the pools of each cluster share, by the address of the cluster.
#[derive(Default)]
pub struct SharedResults(Mutex<HashMap<usize, Arc<OnceLock<SharedResult>>>>);

/// The commit as one object in it sees it.
pub struct BatchView<'v, 'a> {
    pub subject: &'v ObjectChange<'a>,
    pub index: &'v Index<'a>,
    pub shared: &'v SharedResults,
}

impl Batch for BatchView<'_, '_> {
    fn is_applied_with(&self, other: &dyn Object) -> bool {
        self.index.are_applied_together(self.subject, other)
    }

    fn once_for(&self, cluster: &dyn Object, work: &dyn Fn() -> SharedResult) -> SharedResult {
        let address = std::ptr::from_ref(cluster).addr();
        let result = self.shared.0.lock().expect("no holder panics").entry(address).or_default().clone();
        result.get_or_init(work).clone()
    }
}
