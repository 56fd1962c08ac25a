//! Each platform that the planner can upgrade.

use std::borrow::Cow;

use super::{capi, hypershift, rosa};
use crate::model::upgrade::Platform;
use crate::model::{Kind, Object};

pub static PLATFORMS: &[&dyn Platform] = &[&hypershift::HyperShift, &rosa::Rosa];

pub fn of_control_plane(kind: &Kind) -> Option<&'static dyn Platform> {
    PLATFORMS.iter().copied().find(|platform| platform.control_plane_kind() == kind)
}

pub fn is_pool(kind: &Kind) -> bool {
    PLATFORMS.iter().any(|platform| platform.pool_kind() == kind)
}

/// The field in which a control plane, a pool or a Cluster with a topology names its version.
pub fn version_path(view: &dyn Object) -> Cow<'static, str> {
    let has_it = |platform: &&&dyn Platform| {
        [platform.control_plane_kind(), platform.pool_kind()].contains(&view.kind())
    };
    PLATFORMS
        .iter()
        .find(has_it)
        .map_or_else(|| capi::upgrades::version_path(view), |it| it.version_path().into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::find_rule;

    #[test]
    fn each_rule_that_stops_an_upgrade_judges_the_control_plane() {
        for platform in PLATFORMS {
            for id in platform.rules_that_stop_an_upgrade() {
                assert!(find_rule(id).is_some_and(|rule| rule.judges(platform.control_plane_kind())), "{id}");
            }
        }
    }
}
