//! Asks an OpenShift Update Service for graphs.
//!
//! The HTTP client chooses the proxy from the environment as curl does, and trusts the system's CAs.

use std::io;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use cluster_lifecycle_engine::model::upgrade::{Architecture, Channel};
use reqwest::blocking::Client;
use reqwest::header::ACCEPT;
use reqwest::{StatusCode, Url};
use serde::Deserialize;

use super::reply::Reply;

pub struct Service {
    client: Client,
    url: Url,
    timeout: Duration,
}

/// How the service says what is wrong with a request.
#[derive(Deserialize)]
struct Refusal {
    value: String,
}

impl Service {
    pub fn new(url: &str, timeout: Duration) -> Result<Self> {
        let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let url =
            url.context("give the URL of the graph, such as https://HOST/api/upgrades_info/v1/graph")?;
        // The client's own provider is a large C build, and kube uses ring. This fails only if one is installed.
        #[allow(
            deprecated,
            reason = "ring lacks post-quantum algorithms, which a public graph does not need"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client =
            Client::builder().user_agent(concat!("cluster-lifecycle-plan/", env!("CARGO_PKG_VERSION")));
        Ok(Self { client: client.build()?, url, timeout })
    }

    /// Nothing, if the channel `may_be_missing` and is.
    pub fn fetch(
        &self,
        channel: &Channel,
        architecture: Architecture,
        may_be_missing: bool,
    ) -> Result<Option<Reply>> {
        let reply =
            self.get(self.url_of(channel, architecture), may_be_missing).map_err(|it| self.explained(it));
        // The rest of the URL may hold a password or a token.
        let address = self.url.origin().ascii_serialization() + self.url.path();
        let reply = reply
            .with_context(|| format!("cannot get {channel} for {} from {address}", architecture.name))?;
        Ok(reply.map(|reply| Reply {
            // A copy on a plain web server gives one graph, whatever it is asked for.
            architecture: reply.architecture.or(Some(architecture)),
            channel: Some(channel.clone()),
            ..reply
        }))
    }

    /// A URL that was copied from a manual already selects a graph, so that selection is replaced.
    fn url_of(&self, channel: &Channel, architecture: Architecture) -> Url {
        let (mut url, given) = (self.url.clone(), self.url.query_pairs());
        url.query_pairs_mut()
            .clear()
            .extend_pairs(given.filter(|(name, _)| name != "channel" && name != "arch"))
            .append_pair("channel", &channel.to_string())
            .append_pair("arch", architecture.name);
        url
    }

    fn get(&self, url: Url, may_be_missing: bool) -> Result<Option<Reply>> {
        let request = self.client.get(url).header(ACCEPT, "application/json").timeout(self.timeout);
        let response = request.send()?;
        match response.status() {
            StatusCode::OK => Reply::read(response).map(Some),
            StatusCode::NOT_FOUND if may_be_missing => Ok(None),
            status => match serde_json::from_reader(io::Read::take(response, 1 << 16)) {
                Ok(Refusal { value }) => bail!("it answered {status}: {value}"),
                Err(_) => bail!("it answered {status}"),
            },
        }
    }

    /// Says what to do about the client's common errors, and takes the URL out of the others.
    fn explained(&self, error: anyhow::Error) -> anyhow::Error {
        let of_body = |error: io::Error| error.downcast::<reqwest::Error>().map_err(anyhow::Error::from);
        let error = match error.downcast().map_or_else(anyhow::Error::downcast, of_body) {
            Ok(error) => error.without_url(),
            Err(other) => return other,
        };
        if error.is_timeout() {
            return anyhow!("it timed out after {} s; see --timeout", self.timeout.as_secs());
        }
        let is_cut_short = error.is_body() || error.is_decode();
        match anyhow::Error::from(error).root_cause().to_string() {
            cause if is_cut_short => anyhow!("the reply is truncated: {cause}"),
            cause if cause.contains("UnknownIssuer") => {
                anyhow!("{cause}; add its CA to the system's store, or name it in SSL_CERT_FILE")
            }
            cause => anyhow!(cause),
        }
    }
}
