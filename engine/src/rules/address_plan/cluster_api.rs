use crate::model::{Change, Finding, Network, Range, Report, parse_address};
use crate::platforms::capi::{Cluster, nutanix_addresses_changed};
use crate::read::Known;
use crate::rules::overlaps::{CHOOSE_FREE_RANGE, keep_clear_of};

pub fn touches(old: &Cluster, new: &Cluster) -> bool {
    old.spec.network != new.spec.network
        || old.spec.control_plane_endpoint != new.spec.control_plane_endpoint
        || old.spec.control_plane_ref.kind != new.spec.control_plane_ref.kind
        || nutanix_addresses_changed(old, new)
}

pub fn check(change: &Change<Cluster>, report: &mut Report) -> Known<()> {
    let cluster = change.object;
    if cluster.is_managed()? {
        return Ok(());
    }
    let [mut blocks, services] = cluster.networks(report);
    services.iter().for_each(|block| keep_clear_of(block, &blocks, CHOOSE_FREE_RANGE, report));
    blocks.extend(services);
    if blocks.is_empty() {
        return Ok(());
    }

    if let Some(endpoint) = report.part(cluster.endpoint()).flatten()
        && let Some(address) = parse_address(endpoint.host)
    {
        let found =
            inside(&blocks, "the endpoint", address.into(), &|| (endpoint.path(), address.to_string()));
        report.findings.extend(
            found.map(|finding| finding.warn_only_if(endpoint.may_be_copied_by_controller(change.old))),
        );
    }
    let nutanix = cluster.nutanix_addresses(report)?;
    if let Some((place, address)) = nutanix.prism_central {
        report.findings.extend(inside(&blocks, "Prism Central's address", address.into(), &|| {
            (place.path(), address.to_string())
        }));
    }
    for range in &nutanix.load_balancer {
        let Some(bounds) = Range::between(range.start, range.end) else { continue };
        report
            .findings
            .extend(inside(&blocks, "the load balancer's range", bounds, &|| (range.path(), range.text())));
    }
    Ok(())
}

/// The finding for addresses that lie in one of the blocks. `describe` gives their path and their text.
fn inside(
    blocks: &[Network],
    what: &str,
    addresses: Range,
    describe: &dyn Fn() -> (String, String),
) -> Option<Finding> {
    let block = blocks.iter().find(|block| block.range.overlaps(&addresses))?;
    let (path, text) = describe();
    let problem = format!("{what} {text} lies in {}", block.describe());
    Some(Finding::new(path, problem, "choose a free range or address before the cluster is built").keyed((
        what,
        addresses,
        block.range,
    )))
}
