//! One reply of the update service, which is the graph of one channel and one architecture.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use anyhow::{Context, Result, anyhow, ensure};
use cluster_lifecycle_engine::model::upgrade::{Architecture, Channel, Release};
use cluster_lifecycle_engine::model::{Image, Risk, Settings};
use serde::Deserialize;

/// The largest real graph is under 5 MiB.
pub(super) const MAX_MIB: u64 = 32;

pub struct Reply {
    /// This is known for a graph that we fetched. Among files, only multi-arch graphs name their architecture.
    pub architecture: Option<Architecture>,
    /// This is known only for a graph that we fetched.
    pub channel: Option<Channel>,
    pub nodes: BTreeMap<Release, Node>,
    pub updates: Vec<Updates>,
}

pub struct Node {
    pub digest: Option<String>,
    /// Every channel that has this release, if the graph says.
    pub channels: BTreeSet<Channel>,
}

/// Edges that share their risks. Those with none are recommended.
pub struct Updates {
    pub edges: Vec<(Release, Release)>,
    pub risks: Vec<Risk>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object with nodes and edges")]
struct GraphJson {
    nodes: Vec<NodeJson>,
    edges: Vec<[usize; 2]>,
    conditional_edges: Option<Vec<ConditionalJson>>,
}

#[derive(Deserialize)]
#[serde(expecting = "a node with a version and a payload")]
struct NodeJson {
    version: String,
    payload: Option<String>,
    metadata: Option<MetadataJson>,
}

#[derive(Default, Deserialize)]
#[serde(expecting = "a node's metadata")]
struct MetadataJson {
    #[serde(rename = "io.openshift.upgrades.graph.release.channels")]
    channels: Option<String>,
    #[serde(rename = "release.openshift.io/architecture")]
    architecture: Option<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with edges and risks")]
struct ConditionalJson {
    edges: Vec<EdgeJson>,
    risks: Vec<RiskJson>,
}

#[derive(Deserialize)]
#[serde(expecting = "an edge with from and to")]
struct EdgeJson {
    from: String,
    to: String,
}

#[derive(Deserialize)]
#[serde(expecting = "a risk with a name and a url")]
struct RiskJson {
    name: String,
    url: Option<String>,
}

/// Reads at most `limit` bytes as text, and counts them. A byte-order mark selects UTF-16, which PowerShell writes.
pub(super) fn text_of(input: impl Read, limit: u64) -> std::io::Result<(String, u64)> {
    let mut bytes = Vec::new();
    let size = input.take(limit).read_to_end(&mut bytes)?;
    Ok((encoding_rs::UTF_8.decode(&bytes).0.into_owned(), size as u64))
}

impl Reply {
    /// Drops the updates that lead to some releases. A cluster that runs one can still leave it.
    pub fn close_off(&mut self, is_closed: impl Fn(&Release) -> bool) {
        let closed: BTreeSet<_> = self.nodes.keys().filter(|release| is_closed(release)).collect();
        self.updates.iter_mut().for_each(|updates| updates.edges.retain(|(_, to)| !closed.contains(to)));
    }

    pub fn read(input: impl Read) -> Result<Self> {
        let (text, size) = text_of(input, (MAX_MIB << 20) + 1)?;
        ensure!(size <= MAX_MIB << 20, "it is past the size limit of {MAX_MIB} MiB for a graph");
        ensure!(!text.trim().is_empty(), "it is empty, where an update graph should be");
        let json = serde_json::from_str(&text).map_err(|error| match error.classify() {
            serde_json::error::Category::Eof => anyhow!("the graph is truncated: {error}"),
            serde_json::error::Category::Data => anyhow!("it is not an update graph: {error}"),
            _ => anyhow!("it is not JSON, as an update graph is: {error}"),
        })?;
        Self::new(json)
    }

    fn new(json: GraphJson) -> Result<Self> {
        let (mut nodes, mut in_order, mut architectures) = (BTreeMap::new(), Vec::new(), BTreeSet::new());
        for (index, NodeJson { version, payload, metadata }) in json.nodes.into_iter().enumerate() {
            let release = Release::parse(&version)
                .with_context(|| format!("nodes[{index}]: \"{version}\" is not an OpenShift version"))?;
            let MetadataJson { channels, architecture } = metadata.unwrap_or_default();
            architectures.insert(architecture.as_deref().and_then(Architecture::named));
            let digest =
                payload.as_deref().and_then(|payload| Image::parse(payload).digest).map(str::to_owned);
            let channels =
                channels.iter().flat_map(|list| list.split(',')).filter_map(Channel::parse).collect();
            let repeated = nodes.insert(release.clone(), Node { digest: digest.clone(), channels });
            ensure!(
                repeated.is_none_or(|repeated| repeated.digest == digest),
                "nodes[{index}]: {release} is there twice, with different images; a graph is of one architecture"
            );
            in_order.push(release);
        }

        let recommended = |(index, [from, to]): (usize, &[usize; 2])| {
            let node = |at: usize| {
                let count = in_order.len();
                let lacking = || format!("edges[{index}] names node {at}, but the graph has {count} nodes");
                in_order.get(at).cloned().with_context(lacking)
            };
            Ok((node(*from)?, node(*to)?))
        };
        let edges = json.edges.iter().enumerate().map(recommended).collect::<Result<_>>()?;
        let mut updates = vec![Updates { edges, risks: Vec::new() }];
        for (index, conditional) in json.conditional_edges.into_iter().flatten().enumerate() {
            updates.push(conditional.updates(&nodes).with_context(|| format!("conditionalEdges[{index}]"))?);
        }
        let architecture = architectures.pop_first().flatten().filter(|_| architectures.is_empty());
        Ok(Self { architecture, channel: None, nodes, updates })
    }

    pub fn digests(&self) -> impl Iterator<Item = (&str, &Release)> {
        self.nodes.iter().filter_map(|(release, node)| Some((node.digest.as_deref()?, release)))
    }
}

impl ConditionalJson {
    fn updates(self, nodes: &BTreeMap<Release, Node>) -> Result<Updates> {
        let node = |version: &str| {
            let found = Release::parse(version).and_then(|release| nodes.get_key_value(&release));
            found
                .map(|(release, _)| release.clone())
                .with_context(|| format!("no node has the version \"{version}\""))
        };
        let edges =
            self.edges.iter().map(|edge| Ok((node(&edge.from)?, node(&edge.to)?))).collect::<Result<_>>()?;
        let risk = |RiskJson { name, url }| Risk { name, url: url.unwrap_or_default() };
        let mut risks: Vec<_> = self.risks.into_iter().map(risk).collect();
        // A conditional update is not a recommended one, whatever it leaves unsaid.
        if risks.is_empty() {
            risks.push(Risk { name: "UnnamedRisk".into(), url: String::new() });
        }
        Ok(Updates { edges, risks })
    }
}

/// Tells the engine the version of each digest in these graphs, so that it can judge a pinned image.
pub fn name_digests(replies: &[Reply], settings: &mut Settings) {
    for (digest, release) in replies.iter().flat_map(Reply::digests) {
        settings.releases.images.add(digest, release.version);
    }
}
