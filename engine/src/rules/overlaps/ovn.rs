//! The address ranges that OVN-Kubernetes keeps for itself, on HyperShift and on ROSA.

use crate::model::{Minor, Network, known_version, required};
use crate::platforms::hypershift::OvnConfig;
use crate::platforms::rosa::RosaControlPlaneSpec;
use crate::read::{Known, Text};

/// The join subnet that HyperShift gives a KubeVirt guest, since the management cluster has the usual one.
pub const KUBEVIRT_JOIN: &str = "100.66.0.0/16";
const KUBEVIRT_IPV6_JOIN: &str = "fd99::/64";
/// The first release that reads the overrides under `ovnKubernetesConfig.ipv4`.
pub const READS_IPV4_OVERRIDES: Minor = Minor::v4(20);
const FIRST_WITH_WIDE_MASQUERADE: Minor = Minor::v4(17);
/// Release 5.0, from which the operator also compares KubeVirt's IPv6 join subnet.
const COMPARES_IPV6_JOIN: Minor = Minor::v4(23);

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Join,
    Transit,
    Masquerade,
}

/// What comes of a network that overlaps one of OVN's ranges.
#[derive(Clone, Copy, PartialEq)]
pub enum Clash {
    /// This cluster's OVN does not use the range.
    Harmless,
    /// Nothing refuses the cluster, but it cannot reach those addresses.
    Unreachable,
    /// HyperShift's operator stops on the overlap.
    Refused,
    /// OVN has been moved elsewhere, but operators from v0.1.77 still count the range and stop.
    RefusedByNewOperators,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Host {
    KubeVirt,
    Rosa,
    Other,
}

/// The cluster that OVN runs in.
pub struct Guest<'a> {
    pub host: Host,
    pub overrides: &'a OvnConfig,
    /// It is asked for only where a range depends on it, so an unknown release seldom matters.
    pub release: &'a dyn Fn() -> Known<Minor>,
}

pub struct OvnRange {
    cidr: &'static str,
    pub purpose: Purpose,
    pub clash: fn(&Guest) -> Known<Clash>,
}

pub const OVN_RANGES: [OvnRange; 10] = [
    OvnRange::new("100.64.0.0/16", Purpose::Join, |guest| {
        let is_moved = guest.host == Host::KubeVirt
            || is_set(&guest.overrides.v4_internal_subnet)?
            || guest.reads(&guest.overrides.ipv4.join)?;
        Ok(in_use(!is_moved))
    }),
    OvnRange::new("100.65.0.0/16", Purpose::Join, |guest| {
        let has_default = guest.host == Host::KubeVirt && !is_set(&guest.overrides.v4_internal_subnet)?;
        Ok(in_use(has_default && guest.is_below(READS_IPV4_OVERRIDES)?))
    }),
    OvnRange::new(KUBEVIRT_JOIN, Purpose::Join, |guest| {
        if guest.host != Host::KubeVirt {
            return Ok(Clash::Harmless);
        }
        Ok(match (is_set(&guest.overrides.v4_internal_subnet)?, is_set(&guest.overrides.ipv4.join)?) {
            (true, false) => Clash::RefusedByNewOperators,
            (false, _) if guest.is_below(READS_IPV4_OVERRIDES)? => Clash::Unreachable,
            (false, false) => Clash::Refused,
            (_, true) => Clash::Harmless,
        })
    }),
    OvnRange::new(KUBEVIRT_IPV6_JOIN, Purpose::Join, |guest| {
        if guest.host != Host::KubeVirt || is_set(&guest.overrides.ipv6.join)? {
            return Ok(Clash::Harmless);
        }
        Ok(if guest.is_below(COMPARES_IPV6_JOIN)? { Clash::Unreachable } else { Clash::Refused })
    }),
    OvnRange::new("100.88.0.0/16", Purpose::Transit, |guest| {
        Ok(in_use(!guest.reads(&guest.overrides.ipv4.transit_switch)?))
    }),
    OvnRange::new("fd98::/64", Purpose::Join, |guest| {
        let OvnConfig { ipv6, v6_internal_subnet, .. } = guest.overrides;
        Ok(in_use(guest.host != Host::KubeVirt && !is_set(&ipv6.join)? && !is_set(v6_internal_subnet)?))
    }),
    OvnRange::new("fd97::/64", Purpose::Transit, |guest| {
        Ok(in_use(!is_set(&guest.overrides.ipv6.transit_switch)?))
    }),
    OvnRange::new("169.254.0.0/17", Purpose::Masquerade, |guest| Ok(in_use(!guest.has_narrow_masquerade()?))),
    OvnRange::new("169.254.169.0/29", Purpose::Masquerade, |guest| {
        Ok(in_use(guest.has_narrow_masquerade()?))
    }),
    OvnRange::new("fd69::/112", Purpose::Masquerade, |_| Ok(Clash::Unreachable)),
];

impl OvnRange {
    const fn new(cidr: &'static str, purpose: Purpose, clash: fn(&Guest) -> Known<Clash>) -> Self {
        Self { cidr, purpose, clash }
    }

    /// Whether HyperShift's operator ever refuses a network for overlapping this range.
    pub fn is_compared_by_operator(&self) -> bool {
        [KUBEVIRT_JOIN, KUBEVIRT_IPV6_JOIN].contains(&self.cidr)
    }

    /// The range as a network that is named by its purpose.
    pub fn network(&self) -> Option<Network<'static>> {
        let name = match self.purpose {
            Purpose::Join => "OVN's join subnet",
            Purpose::Transit => "OVN's transit subnet",
            Purpose::Masquerade => "OVN's masquerade subnet",
        };
        Network::reserved(self.cidr, name)
    }
}

impl Guest<'_> {
    pub fn is_below(&self, minor: Minor) -> Known<bool> {
        Ok((self.release)()? < minor)
    }

    /// Whether this override under `ipv4` is set, in a release that reads it.
    fn reads(&self, field: &Text) -> Known<bool> {
        Ok(is_set(field)? && !self.is_below(READS_IPV4_OVERRIDES)?)
    }

    /// ROSA denies an overlap, so its range must be exact. HyperShift only gets a warning, for the wide one.
    fn has_narrow_masquerade(&self) -> Known<bool> {
        Ok(self.host == Host::Rosa && self.is_below(FIRST_WITH_WIDE_MASQUERADE)?)
    }
}

fn is_set(field: &Text) -> Known<bool> {
    Ok(field.text()?.is_some())
}

fn in_use(is_used: bool) -> Clash {
    if is_used { Clash::Unreachable } else { Clash::Harmless }
}

/// The ranges of OVN that a network of this ROSA cluster overlaps.
pub fn ovn_ranges_in(network: &Network, spec: &RosaControlPlaneSpec) -> Known<Vec<Network<'static>>> {
    let mut found = Vec::new();
    if spec.network.network_type.is("Other")? || network.range.is_ipv6 {
        return Ok(found);
    }
    let release = &|| Ok(known_version(required(&spec.version, "spec.version")?)?.minor);
    let guest = Guest { host: Host::Rosa, overrides: &OvnConfig::default(), release };
    for range in &OVN_RANGES {
        if let Some(own) = range.network().filter(|own| own.range.overlaps(&network.range))
            && (range.clash)(&guest)? != Clash::Harmless
        {
            found.push(own);
        }
    }
    Ok(found)
}
