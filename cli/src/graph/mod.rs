//! OpenShift's update graphs, from files or from the update service.

mod architecture;
pub mod channel;
mod merged;
mod release;
mod reply;
pub mod service;

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result};
use cluster_lifecycle_engine::model::Settings;

pub use self::architecture::Architecture;
pub use self::channel::Channel;
pub use self::merged::{Graph, Risks};
pub use self::release::Release;
pub use self::reply::Reply;
use crate::paths::name_of;

#[derive(clap::Args)]
pub struct GraphFiles {
    /// An update graph, as the update service gives it. Repeat this for each channel
    #[arg(long = "graph", id = "graph", value_name = "FILE")]
    paths: Vec<PathBuf>,
}

impl GraphFiles {
    pub fn read(&self) -> Result<Vec<Reply>> {
        let read = |path| Reply::read(File::open(path)?);
        self.paths
            .iter()
            .map(|path| read(path).with_context(|| format!("--graph {}", name_of(path))))
            .collect()
    }
}

/// Lets the engine resolve images that are pinned by digest.
pub fn name_digests(replies: &[Reply], settings: &mut Settings) {
    for (digest, release) in replies.iter().flat_map(Reply::digests) {
        settings.releases.images.add(digest, release.version);
    }
}
