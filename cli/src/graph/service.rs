//! Asks an OpenShift Update Service for graphs.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use cluster_lifecycle_engine::model::upgrade::{Architecture, Channel};
use hyper_util::client::proxy::matcher::Matcher;
use serde::Deserialize;
use ureq::http::{StatusCode, Uri};
use ureq::tls::{RootCerts, TlsConfig};
use ureq::{Agent, Proxy};

use super::reply::Reply;

pub struct Service {
    agent: Agent,
    /// Without a channel or an architecture.
    url: String,
    /// The address and any proxy, with no password.
    name: String,
    timeout: Duration,
}

/// How the service says what is wrong with a request.
#[derive(Deserialize)]
struct Refusal {
    value: String,
}

impl Service {
    pub fn new(url: &str, timeout: Duration) -> Result<Self> {
        let uri = url.parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        let uri =
            uri.context("give the URL of the graph, such as https://HOST/api/upgrades_info/v1/graph")?;
        let proxy = proxy_for(&uri).context("the proxy in the environment")?;
        let mut name = format!("{}{}", origin(&uri), uri.path());
        name.extend(proxy.as_ref().map(|proxy| format!(" through the proxy {}", origin(proxy.uri()))));
        #[allow(deprecated, reason = "kube uses ring, and the other provider is a large C build")]
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()));
        let config = Agent::config_builder()
            .accept("application/json")
            .user_agent(concat!("cluster-lifecycle-plan/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .proxy(proxy)
            .timeout_global(Some(timeout))
            .tls_config(tls.build())
            // There are few requests, and a server may have closed a connection that was kept.
            .max_idle_connections(0);
        Ok(Self { agent: config.build().new_agent(), url: without_selection(url), name, timeout })
    }

    /// Nothing, if the channel `may_be_missing` and is.
    pub fn fetch(
        &self,
        channel: &Channel,
        architecture: Architecture,
        may_be_missing: bool,
    ) -> Result<Option<Reply>> {
        let reply = self.ask(channel, architecture, may_be_missing).map_err(|error| self.plainly(error));
        let reply = reply
            .with_context(|| format!("cannot get {channel} for {} from {}", architecture.name, self.name))?;
        Ok(reply.map(|reply| Reply {
            // A copy on a plain web server gives one graph, whatever it is asked for.
            architecture: reply.architecture.or(Some(architecture)),
            channel: Some(channel.clone()),
            ..reply
        }))
    }

    fn ask(
        &self,
        channel: &Channel,
        architecture: Architecture,
        may_be_missing: bool,
    ) -> Result<Option<Reply>> {
        let request =
            self.agent.get(&self.url).query("channel", channel.to_string()).query("arch", architecture.name);
        let (head, mut body) = request.call()?.into_parts();
        match head.status {
            StatusCode::OK => Reply::read(body.into_reader()).map(Some),
            StatusCode::NOT_FOUND if may_be_missing => Ok(None),
            status => match body.read_to_vec().ok().and_then(|body| serde_json::from_slice(&body).ok()) {
                Some(Refusal { value }) => bail!("it answered {status}: {value}"),
                None => bail!("it answered {status}"),
            },
        }
    }

    fn plainly(&self, error: anyhow::Error) -> anyhow::Error {
        match error.downcast::<std::io::Error>().map(ureq::Error::from).or_else(anyhow::Error::downcast) {
            Ok(ureq::Error::Timeout(_)) => {
                anyhow!("it timed out after {} s; see --timeout", self.timeout.as_secs())
            }
            Ok(ureq::Error::Io(error)) if error.kind() == std::io::ErrorKind::UnexpectedEof => {
                anyhow!("the reply is truncated: {error}")
            }
            Ok(error) if error.to_string().contains("UnknownIssuer") => {
                anyhow!("{error}; add its CA to the system's store, or name it in SSL_CERT_FILE")
            }
            Ok(ureq::Error::Io(error)) => error.into(),
            Ok(error) => error.into(),
            Err(other) => other,
        }
    }
}

fn origin(uri: &Uri) -> String {
    let port = uri.port().map(|port| format!(":{port}")).unwrap_or_default();
    format!("{}://{}{port}", uri.scheme_str().unwrap_or("http"), uri.host().unwrap_or_default())
}

/// A URL that was copied from a manual already selects a graph.
fn without_selection(url: &str) -> String {
    let (address, query) = url.split_once('?').unwrap_or((url, ""));
    let is_kept = |pair: &&str| !matches!(pair.split('=').next(), Some("" | "channel" | "arch"));
    match query.split('&').filter(is_kept).collect::<Vec<_>>().join("&") {
        kept if kept.is_empty() => address.to_owned(),
        kept => format!("{address}?{kept}"),
    }
}

/// Chosen as curl and kubectl choose it. ureq's own choice ignores the scheme, and the ranges in `NO_PROXY`.
fn proxy_for(uri: &Uri) -> Result<Option<Proxy>> {
    let Some(chosen) = Matcher::from_env().intercept(uri) else { return Ok(None) };
    let plain = Proxy::new(&origin(chosen.uri()))?;
    ensure!(
        matches!(chosen.uri().scheme_str(), Some("http" | "https")),
        "only an HTTP or HTTPS proxy will do"
    );
    let Some(header) = chosen.basic_auth() else { return Ok(Some(plain)) };
    let login = String::from_utf8(BASE64_STANDARD.decode(header.to_str()?.trim_start_matches("Basic "))?)?;
    let (user, password) = login.split_once(':').unwrap_or((&login, ""));
    let proxy = Proxy::builder(plain.protocol()).host(plain.host()).port(plain.port());
    Ok(Some(proxy.username(user).password(password).build()?))
}
