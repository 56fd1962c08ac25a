//! The addresses of the cluster-wide proxy.

use super::fields::fault;
use crate::model::{Change, Report};
use crate::platforms::hypershift::HostedCluster;
use crate::read::Known;

pub fn touches(old: &HostedCluster, new: &HostedCluster) -> bool {
    let proxy = &new.spec.configuration.proxy;
    old.spec.configuration.proxy != *proxy
        || !proxy.https.is_absent() && old.spec.platform != new.spec.platform
}

pub fn check(change: &Change<HostedCluster>, report: &mut Report) -> Known<()> {
    let spec = &change.object.spec;
    let proxy = &spec.configuration.proxy;
    for (name, field) in [("httpProxy", &proxy.http), ("httpsProxy", &proxy.https)] {
        let Some(address) = field.text()?.filter(|address| !is_http_url(address)) else { continue };
        // The pool controller parses this one address, for nodes that reach their API server through it.
        let stops_pools =
            name == "httpsProxy" && is_refused_by_go(address) && spec.platform.has_only_public_access()?;
        // The address is not quoted, because it may hold a password.
        let finding = fault(
            &["spec.configuration.proxy.", name].concat(),
            "it is not the URL of a proxy",
            "write a scheme, a host and a port, as in http://proxy.example.com:3128",
        );
        report.finding(finding.keyed((name, address, stops_pools)).warn_only_if(!stops_pools));
    }
    Ok(())
}

fn is_http_url(address: &str) -> bool {
    let is_http = |url: http::Uri| matches!(url.scheme_str(), Some("http" | "https"));
    !is_refused_by_go(address) && address.parse().is_ok_and(is_http)
}

/// Whether Go's `url.Parse` is sure to fail, or to find no scheme. It takes much that `http::Uri` does not:
/// to Go, `proxy.example.com:3128` is a URL whose scheme is `proxy.example.com`.
fn is_refused_by_go(address: &str) -> bool {
    let Some((scheme, rest)) = address.split_once(':') else { return true };
    let is_scheme = scheme.starts_with(|first: char| first.is_ascii_alphabetic())
        && scheme.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte));
    let authority = rest.strip_prefix("//").and_then(|rest| rest.split(['/', '?', '#']).next()).unwrap_or("");
    let host_and_port = authority.rsplit(['@', ']']).next().unwrap_or("");
    let port = host_and_port.rsplit_once(':').map_or("", |(_, port)| port);
    let is_escape = |after: &str| after.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    !is_scheme
        || !port.bytes().all(|byte| byte.is_ascii_digit())
        || authority.bytes().any(|byte| byte.is_ascii_control() || b" \\^`{|}".contains(&byte))
        || !authority.split('%').skip(1).all(is_escape)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_go_refuses_is_refused() {
        for address in [
            "proxy",
            "192.0.2.8:3128",
            "[::1]:3128",
            "http://a:b",
            "http://a b",
            "http://u:5%@a",
            "http://a:1\n",
        ] {
            assert!(is_refused_by_go(address), "{address}");
        }
        for address in
            ["proxy.example.com:3128", "http://[::1]", "http://[::1]:1/", "http://u:p%40@a", "socks5://a"]
        {
            assert!(!is_refused_by_go(address), "{address}");
        }
    }
}
