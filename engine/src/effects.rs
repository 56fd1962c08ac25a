//! Asks the platforms what a change will do.
//!
//! A caller first gathers the objects that each changed one reaches, and then asks for the effects on each of
//! those once. So a pool has one effect, however many edits bear on it.

use crate::model::effect::{Effect, Providers, Subject};
use crate::platforms::{aws, capi, hypershift, rosa};

static PROVIDERS: Providers = Providers {
    pools: &[aws::effects::AUTO_SCALING_GROUP, aws::effects::MANAGED_NODE_GROUP, rosa::effects::POOL],
    control_planes_that_delete_pools: &[rosa::effects::CONTROL_PLANE],
};

/// The other objects that the change of this one may have an effect on.
pub fn reached_by(changed: Subject<'_>) -> Vec<Subject<'_>> {
    [hypershift::effects::reached_by(changed), capi::effects::reached_by(changed, &PROVIDERS)].concat()
}

/// What the whole change does to this object, and to the parts of it that have no manifest of their own.
pub fn on(subject: Subject) -> Vec<Effect> {
    [hypershift::effects::on(subject), capi::effects::on(subject, &PROVIDERS)].concat()
}
