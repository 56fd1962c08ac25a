//! Each platform that the planner can upgrade.

use super::{hypershift, rosa};
use crate::model::Kind;
use crate::model::upgrade::Platform;

pub static PLATFORMS: &[&dyn Platform] = &[&hypershift::HyperShift, &rosa::Rosa];

pub fn of_control_plane(kind: &Kind) -> Option<&'static dyn Platform> {
    PLATFORMS.iter().copied().find(|platform| platform.control_plane_kind() == kind)
}

pub fn is_pool(kind: &Kind) -> bool {
    PLATFORMS.iter().any(|platform| platform.pool_kind() == kind)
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
