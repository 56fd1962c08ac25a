//! Findings for networks that share addresses.

pub mod ovn;

use std::net::IpAddr;
use std::sync::Arc;

use crate::model::{FaultKey, Finding, Item, ItemStyle, Network, Range, Report};

/// The most overlaps that are reported for one network. The CRDs allow fewer networks than this, and the limit
/// keeps an overlong list from costing the square of its length.
pub const MAX_OVERLAPS: usize = 16;
pub const CHOOSE_FREE_RANGE: &str = "choose a free range before the cluster is built";
pub const CHOOSE_OTHERS: &str = "choose networks that do not overlap";

/// An overlap is reported on the later of its two networks.
pub fn report_overlaps(networks: &[Network], remedy: &str, report: &mut Report) {
    let mut earlier: Vec<(Range, FaultKey, Arc<str>)> = Vec::new();
    for network in networks {
        let key = FaultKey::of(network.range);
        let overlapping =
            earlier.iter().filter(|(range, ..)| range.overlaps(&network.range)).take(MAX_OVERLAPS);
        let items: Vec<_> = overlapping
            .map(|(_, other, text)| Item { text: text.clone(), key: Some(key.with(*other)) })
            .collect();
        if !items.is_empty() {
            let problem = network.name() + " overlaps";
            let finding = Finding::new(&network.path, problem, remedy);
            report.finding(finding.of_items(ItemStyle::Sentence, items));
        }
        earlier.push((network.range, key, network.describe().into()));
    }
}

/// Reports each of `taken` that the network overlaps, in one finding.
pub fn keep_clear_of(network: &Network, taken: &[Network], remedy: &str, report: &mut Report) {
    report.findings.extend(overlap_with(network, taken, remedy));
}

/// The finding that names each of `taken` that the network overlaps, if there is any.
pub fn overlap_with(network: &Network, taken: &[Network], remedy: &str) -> Option<Finding> {
    let item = |other: &Network| Item {
        text: other.describe().into(),
        key: Some(FaultKey::of((network.range, other.range))),
    };
    let items: Vec<_> = taken
        .iter()
        .filter(|other| other.range.overlaps(&network.range))
        .take(MAX_OVERLAPS)
        .map(item)
        .collect();
    (!items.is_empty()).then(|| {
        Finding::new(&network.path, network.name() + " overlaps", remedy).of_items(ItemStyle::Sentence, items)
    })
}

/// A single address that must stay out of some networks.
pub struct LoneAddress<'a> {
    pub path: &'a str,
    pub name: &'a str,
    pub address: IpAddr,
    pub remedy: &'a str,
}

impl LoneAddress<'_> {
    pub fn keep_out_of(&self, network: &Network, report: &mut Report) {
        let Self { path, name, address, remedy } = *self;
        if network.range.contains(&address.into()) {
            let problem = format!("{name} {address} lies in {}", network.describe());
            report.finding(Finding::new(path, problem, remedy).keyed((address, network.range)));
        }
    }
}
