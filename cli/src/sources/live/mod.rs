//! `--live`: the objects in a cluster. It only gets and lists.

mod other_kinds;
mod requests;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use cluster_lifecycle_engine::model::{Kind, Settings};
use cluster_lifecycle_engine::platforms::KINDS;
use kube::config::{KubeConfigOptions, Kubeconfig};
use kube::{Client, Config};

pub use self::requests::LIVE_NAME;
use self::requests::{Reply, get, objects_on};
use crate::manifest::{Collection, Document, Manifest};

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

    /// The CRDs of the written objects, the live objects of those kinds that the engine does not know, and notes.
    pub fn read_other_kinds<'d>(
        &self,
        written: impl Iterator<Item = &'d Document>,
        namespace: &'d str,
    ) -> Result<(Collection, Vec<String>)> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        runtime.block_on(async {
            other_kinds::read(&Client::try_from(self.config().await?)?, written, namespace).await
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
        live.collection.append(objects_on(pages));
        Ok(())
    }

    /// Asks in the first API version that is served.
    async fn ask(&self, namespace: Option<&str>) -> Result<Reply> {
        for version in &self.versions {
            let Kind { plural, only_name, .. } = self.kind;
            let reply =
                get(self.client, &self.kind.api_version(version), plural, namespace, *only_name).await?;
            if !matches!(reply, Reply::NotServed) {
                return Ok(reply);
            }
        }
        Ok(Reply::NotServed)
    }
}
