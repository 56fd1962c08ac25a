//! `--live`: the objects in a cluster. It only gets and lists.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use cluster_lifecycle_engine::model::{Kind, Settings};
use cluster_lifecycle_engine::platforms::KINDS;
use kube::api::{GetParams, ListParams};
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::core::Request;
use kube::{Client, Config};
use serde::Deserialize;

use crate::console::URL_SEGMENT;
use crate::manifest::{self, Collection, Manifest, Origin, Source};

pub const LIVE_NAME: &str = "<live>";

const PAGE: u32 = 500;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const READ_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub struct Connection {
    /// Take earlier versions and other objects from the cluster, read-only
    #[arg(long)]
    pub live: bool,
    /// The kubeconfig context for --live
    #[arg(long, value_name = "NAME", requires = "live")]
    context: Option<String>,
    /// The kubeconfig file for --live
    #[arg(long, value_name = "PATH", requires = "live")]
    kubeconfig: Option<PathBuf>,
}

pub struct Live {
    pub collection: Collection,
    /// The namespace of the context, which kubectl gives to objects that name none.
    pub namespace: String,
    pub hidden: Vec<Hidden>,
    pub notes: Vec<String>,
}

/// A kind that RBAC forbids us to read, except in some namespaces.
pub struct Hidden {
    pub kind: &'static Kind,
    pub except_in: Vec<String>,
    pub reason: String,
}

impl Hidden {
    /// A namespace of None stands for all of them.
    pub fn hides(&self, kind: &Kind, namespace: Option<&str>) -> bool {
        self.kind == kind && !self.except_in.iter().any(|readable| Some(readable.as_str()) == namespace)
    }
}

enum Reply {
    Pages(Vec<String>),
    NotServed,
    Forbidden,
}

impl Connection {
    /// `manifests` tell which API versions to prefer, and which namespaces to ask for if all are forbidden.
    pub fn read(
        &self,
        manifests: &[&Manifest],
        namespace: Option<&str>,
        settings: &Settings,
    ) -> Result<Live> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            let config = self.config().await?;
            let server = config.cluster_url.clone();
            let client = Client::try_from(config)?;
            let own = namespace.unwrap_or(client.default_namespace()).to_owned();
            let mut namespaces: Vec<_> =
                manifests.iter().filter_map(|it| it.namespace.as_deref()).chain([&*own]).collect();
            namespaces.sort_unstable();
            namespaces.dedup();

            let mut live = Live {
                collection: Collection::default(),
                namespace: own.clone(),
                hidden: Vec::new(),
                notes: Vec::new(),
            };
            for &kind in KINDS {
                let written =
                    manifests.iter().find(|manifest| manifest.kind == kind).map(|it| it.version.as_str());
                let mut versions = kind.versions.to_vec();
                versions.sort_by_key(|version| Some(*version) != written);
                let reader = KindReader { client: &client, kind, versions };
                let read = reader.read(&namespaces, written.is_some(), settings, &mut live).await;
                read.with_context(|| format!("cannot read {} from {server}", kind.plural))?;
            }
            Ok(live)
        })
    }

    async fn config(&self) -> Result<Config> {
        let options = KubeConfigOptions { context: self.context.clone(), ..KubeConfigOptions::default() };
        let mut config = match (&self.kubeconfig, &self.context) {
            (Some(path), _) => Config::from_custom_kubeconfig(Kubeconfig::read_from(path)?, &options).await?,
            (None, Some(_)) => Config::from_kubeconfig(&options).await?,
            (None, None) => Config::infer().await?,
        };
        (config.connect_timeout, config.read_timeout) = (Some(CONNECT_TIMEOUT), Some(READ_TIMEOUT));
        Ok(config)
    }
}

struct KindReader<'a> {
    client: &'a Client,
    kind: &'static Kind,
    versions: Vec<&'static str>,
}

impl KindReader<'_> {
    async fn read(
        &self,
        namespaces: &[&str],
        is_written: bool,
        settings: &Settings,
        live: &mut Live,
    ) -> Result<()> {
        let (Self { kind, .. }, operator) = (self, &*settings.releases.operator_namespace);
        // The one object of a namespaced kind that rules read is the operator's own.
        let only_in = kind.only_name.filter(|_| kind.is_namespaced).map(|_| operator);
        if only_in == Some("") {
            return Ok(());
        }
        let is_one_object = kind.only_name.is_some();
        let mut pages = Vec::new();
        match self.ask(only_in).await? {
            Reply::Pages(all) => pages = all,
            Reply::NotServed if is_written && !is_one_object => {
                live.notes
                    .push(format!("the cluster does not serve {}, so each is judged as new", kind.name));
            }
            Reply::NotServed => {}
            Reply::Forbidden => {
                let mut except_in = Vec::new();
                for namespace in namespaces.iter().filter(|_| kind.is_namespaced && only_in.is_none()) {
                    if let Reply::Pages(within) = self.ask(Some(namespace)).await? {
                        pages.extend(within);
                        except_in.push(namespace.to_string());
                    }
                }
                let (verb, resource) =
                    (if is_one_object { "get" } else { "list" }, [kind.plural, kind.group].join("."));
                let reason = format!(
                    "--live is forbidden to {verb} {} ({})",
                    kind.name,
                    resource.trim_end_matches('.')
                );
                live.hidden.push(Hidden { kind, except_in, reason });
            }
        }
        for page in pages {
            live.collection.append(manifest::read(
                Source::new(LIVE_NAME.into(), Path::new(""), Origin::Live, page.into()),
                true,
            ));
        }
        Ok(())
    }

    /// Asks in the first API version that is served.
    async fn ask(&self, namespace: Option<&str>) -> Result<Reply> {
        for version in &self.versions {
            let api = if self.kind.group.is_empty() { "api" } else { "apis" };
            let encoded = |name| percent_encoding::utf8_percent_encode(name, URL_SEGMENT);
            let within = namespace.map(|name| format!("namespaces/{}/", encoded(name))).unwrap_or_default();
            let resource = Request::new(format!(
                "/{api}/{}/{within}{}",
                self.kind.api_version(version),
                self.kind.plural
            ));
            match self.pages(&resource).await {
                Ok(pages) => return Ok(Reply::Pages(pages)),
                Err(kube::Error::Api(status)) if status.code == 404 => {}
                Err(kube::Error::Api(status)) if status.code == 403 => return Ok(Reply::Forbidden),
                Err(kube::Error::Api(status)) => {
                    return Err(anyhow!("it answered {}: {}", status.code, status.message));
                }
                Err(error) => return Err(anyhow!("{}", anyhow::Error::from(error).root_cause())),
            }
        }
        Ok(Reply::NotServed)
    }

    async fn pages(&self, resource: &Request) -> kube::Result<Vec<String>> {
        #[derive(Deserialize)]
        struct Page {
            #[serde(default)]
            metadata: kube::core::ListMeta,
        }

        if let Some(name) = self.kind.only_name {
            let request = resource.get(name, &GetParams::default()).map_err(kube::Error::BuildRequest)?;
            return Ok(vec![self.client.request_text(request).await?]);
        }
        let (mut pages, mut parameters) = (Vec::new(), ListParams::default().limit(PAGE));
        loop {
            let page = self
                .client
                .request_text(resource.list(&parameters).map_err(kube::Error::BuildRequest)?)
                .await?;
            let Page { metadata } = serde_json::from_str(&page).map_err(kube::Error::SerdeError)?;
            pages.push(page);
            match metadata.continue_.filter(|token| !token.is_empty()) {
                Some(token) => parameters = parameters.continue_token(&token),
                None => return Ok(pages),
            }
        }
    }
}
