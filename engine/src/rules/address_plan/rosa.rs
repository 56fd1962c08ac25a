use crate::model::{Change, Report};
use crate::platforms::rosa::RosaControlPlane;
use crate::read::Known;
use crate::rules::overlaps::ovn::ovn_ranges_in;
use crate::rules::overlaps::{CHOOSE_FREE_RANGE, keep_clear_of};

pub fn check(change: &Change<RosaControlPlane>, report: &mut Report) -> Known<()> {
    let spec = &change.object.spec;
    if change.is_unbuilt()?
        && let [Some(machine), ..] = spec.network.parse(true, report)
    {
        keep_clear_of(&machine, &ovn_ranges_in(&machine, spec)?, CHOOSE_FREE_RANGE, report);
    }
    Ok(())
}
