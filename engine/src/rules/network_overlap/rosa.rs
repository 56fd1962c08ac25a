use crate::model::{Change, Network, Report};
use crate::platforms::rosa::RosaControlPlane;
use crate::read::Known;
use crate::rules::overlaps::ovn::ovn_ranges_in;
use crate::rules::overlaps::{CHOOSE_OTHERS, keep_clear_of, report_overlaps};

pub fn check(change: &Change<RosaControlPlane>, report: &mut Report) -> Known<()> {
    let spec = &change.object.spec;
    let is_unbuilt = report.part(change.is_unbuilt()) == Some(true);
    let [machine, pods, services] = spec.network.parse(is_unbuilt, report);
    let networks: Vec<_> = [&machine, &pods, &services].into_iter().flatten().cloned().collect();
    report_overlaps(&networks, CHOOSE_OTHERS, report);
    if !is_unbuilt {
        return Ok(());
    }
    let api_server = Network::reserved("172.20.0.1/32", "the API server's address on each node");
    for network in &networks {
        keep_clear_of(network, api_server.as_slice(), "choose another network", report);
    }
    for network in [pods, services].iter().flatten() {
        keep_clear_of(network, &ovn_ranges_in(network, spec)?, "choose another network", report);
    }
    Ok(())
}
