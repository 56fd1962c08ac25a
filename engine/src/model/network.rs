//! Networks and addresses.

use std::net::IpAddr;

use ipnet::IpNet;

use super::finding::Report;
use crate::read::Text;

/// The addresses from a first to a last, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Range {
    pub is_ipv6: bool,
    first: u128,
    last: u128,
}

impl Range {
    /// There is no range if the two addresses are of different families, or in the wrong order.
    pub fn between(first: IpAddr, last: IpAddr) -> Option<Self> {
        let range = Self { is_ipv6: first.is_ipv6(), first: number(first), last: number(last) };
        (first.is_ipv6() == last.is_ipv6() && first <= last).then_some(range)
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.is_ipv6 == other.is_ipv6 && self.first <= other.last && other.first <= self.last
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.is_ipv6 == other.is_ipv6 && self.first <= other.first && other.last <= self.last
    }
}

impl From<IpAddr> for Range {
    fn from(address: IpAddr) -> Self {
        Self { is_ipv6: address.is_ipv6(), first: number(address), last: number(address) }
    }
}

fn number(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => address.to_bits().into(),
        IpAddr::V6(address) => address.to_bits(),
    }
}

/// A CIDR, as it was written and where.
#[derive(Clone, Debug)]
pub struct Network<'a> {
    /// The path of the field that holds it. A reserved range has its purpose here.
    pub path: String,
    pub text: &'a str,
    pub range: Range,
    pub prefix: u8,
    /// Whether this is the default that stands in for an absent field.
    pub is_default: bool,
}

impl<'a> Network<'a> {
    /// Host bits are allowed, as they are in Go's `net.ParseCIDR`.
    pub fn parse(text: &'a str, path: impl FnOnce() -> String) -> Option<Self> {
        let (range, prefix) = parse_cidr(text)?;
        Some(Self { path: path(), text, range, prefix, is_default: false })
    }

    /// There is no network if the field is absent, unreadable or not a CIDR.
    pub fn read(field: &'a Text, path: impl FnOnce() -> String, report: &mut Report) -> Option<Self> {
        Self::parse(report.part(field.text())??, path)
    }

    /// A range that something else has taken, named by its purpose.
    pub fn reserved(text: &'static str, purpose: &str) -> Option<Self> {
        Self::parse(text, || purpose.to_owned())
    }

    pub fn name(&self) -> String {
        [if self.is_default { "the default " } else { "" }, self.text].concat()
    }

    pub fn describe(&self) -> String {
        [&self.name(), " (", &self.path, ")"].concat()
    }

    pub fn family(&self) -> &'static str {
        if self.range.is_ipv6 { "IPv6" } else { "IPv4" }
    }

    /// Go takes an IPv4 network that is written as IPv6 for IPv4, and other programs do not.
    pub fn has_clear_family(&self) -> bool {
        !self.range.is_ipv6 || self.range.first >> 32 != 0xffff
    }
}

/// `IpNet`'s own parser takes an octet with a leading zero, which Go refuses.
fn parse_cidr(text: &str) -> Option<(Range, u8)> {
    let (address, prefix) = text.split_once('/').filter(|(_, prefix)| !prefix.starts_with('+'))?;
    let network = IpNet::new(address.parse().ok()?, prefix.parse().ok()?).ok()?;
    Some((Range::between(network.network(), network.broadcast())?, network.prefix_len()))
}

/// An IPv4 address that is written as IPv6 counts as IPv4.
pub fn parse_address(text: &str) -> Option<IpAddr> {
    text.parse().ok().map(|address: IpAddr| address.to_canonical())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cidr_parses_where_it_does_in_go() {
        for text in ["10.0.0.9/8", "0.0.0.0/0", "fd00::1/128", "10.0.0.0/016"] {
            assert!(parse_cidr(text).is_some(), "{text}");
        }
        for text in ["10.0.0.0", "10.0.0.0/33", "010.0.0.0/8", "10.0.0/8", "10.0.0.0/+8", "::/129", " ::/0"] {
            assert!(parse_cidr(text).is_none(), "{text}");
        }
    }
}
