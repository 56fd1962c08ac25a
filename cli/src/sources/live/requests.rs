//! The requests that `--live` makes.

use std::path::Path;

use anyhow::{Result, anyhow};
use kube::Client;
use kube::api::{GetParams, ListParams};
use kube::core::Request;
use serde::Deserialize;

use crate::console::URL_SEGMENT;
use crate::manifest::{self, Collection, Origin, Source};

pub const LIVE_NAME: &str = "<live>";

const PAGE: u32 = 500;

pub enum Reply<T = Vec<String>> {
    Pages(T),
    NotServed,
    Forbidden,
}

/// Gets the object of this name, or with no name lists all. A namespace of None stands for all of them.
pub async fn get(
    client: &Client,
    api_version: &str,
    plural: &str,
    namespace: Option<&str>,
    name: Option<&str>,
) -> Result<Reply> {
    let api = if api_version.contains('/') { "apis" } else { "api" };
    let encoded = |name| percent_encoding::utf8_percent_encode(name, URL_SEGMENT);
    let within = namespace.map(|name| format!("namespaces/{}/", encoded(name))).unwrap_or_default();
    reply(pages(client, &Request::new(format!("/{api}/{api_version}/{within}{plural}")), name).await)
}

pub fn reply<T>(answer: kube::Result<T>) -> Result<Reply<T>> {
    match answer {
        Ok(pages) => Ok(Reply::Pages(pages)),
        Err(kube::Error::Api(status)) if status.code == 404 => Ok(Reply::NotServed),
        Err(kube::Error::Api(status)) if status.code == 403 => Ok(Reply::Forbidden),
        Err(kube::Error::Api(status)) => Err(anyhow!("it answered {}: {}", status.code, status.message)),
        Err(error) => Err(anyhow!("{}", anyhow::Error::from(error).root_cause())),
    }
}

async fn pages(client: &Client, resource: &Request, name: Option<&str>) -> kube::Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Page {
        #[serde(default)]
        metadata: kube::core::ListMeta,
    }

    if let Some(name) = name {
        let request = resource.get(name, &GetParams::default()).map_err(kube::Error::BuildRequest)?;
        return Ok(vec![client.request_text(request).await?]);
    }
    let (mut pages, mut parameters) = (Vec::new(), ListParams::default().limit(PAGE));
    loop {
        let page =
            client.request_text(resource.list(&parameters).map_err(kube::Error::BuildRequest)?).await?;
        let Page { metadata } = serde_json::from_str(&page).map_err(kube::Error::SerdeError)?;
        pages.push(page);
        match metadata.continue_.filter(|token| !token.is_empty()) {
            Some(token) => parameters = parameters.continue_token(&token),
            None => return Ok(pages),
        }
    }
}

pub fn objects_on(pages: Vec<String>) -> Collection {
    let source = |page: String| Source::new(LIVE_NAME.into(), Path::new(""), Origin::Live, page.into());
    pages.into_iter().map(|page| manifest::read(source(page), true)).collect()
}
