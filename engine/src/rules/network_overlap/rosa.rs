use super::overlaps::report_overlaps;
use crate::model::{Change, Network, Report};
use crate::platforms::rosa::{RosaControlPlane, RosaNetworks};
use crate::read::Known;

pub fn touches(old: &RosaControlPlane, new: &RosaControlPlane) -> bool {
    old.spec.network != new.spec.network
}

pub fn check(change: &Change<RosaControlPlane>, report: &mut Report) -> Known<()> {
    let RosaNetworks { machine_cidr, pod_cidr, service_cidr } = &change.object.spec.network;
    let fields = [("machineCIDR", machine_cidr), ("podCIDR", pod_cidr), ("serviceCIDR", service_cidr)];
    let read = |(name, field)| Network::read(field, || format!("spec.network.{name}"), report);
    let networks: Vec<_> = fields.into_iter().filter_map(read).collect();
    report_overlaps(&networks, report);
    Ok(())
}
