//! Why a cluster's pools could not all be judged.

use crate::read::{Cause, Unverified};

pub fn unseen_pools() -> Unverified {
    Unverified::new(
        Cause::Other,
        "none of the cluster's pools is among the inputs; pass them too, or a dump with --previous",
    )
}

/// Each item is a pool and its own reason.
pub fn unknown_versions(pools: Vec<String>) -> Option<Unverified> {
    (!pools.is_empty()).then(|| Unverified::listing("cannot tell the version of these pools", pools))
}
