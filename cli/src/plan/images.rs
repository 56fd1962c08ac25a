//! The image of another release, written as a cluster writes its own.

use cluster_lifecycle_engine::model::Image;
use serde_json::Value;

use super::atlas::{Atlas, Choice};
use super::fleet::{list_at, text_at};
use crate::graph::{Architecture, Release};

pub const IMAGE: &str = "/spec/release/image";

/// Stands in a tag for an architecture that nothing tells.
const PLACEHOLDER: &str = "-ARCH";

pub struct Style<'j> {
    json: &'j Value,
    image: Image<'j>,
    pub architecture: Option<Architecture>,
    /// Of the release in the spec. For a tag, the status may have it.
    pub digest: Option<&'j str>,
}

pub struct Named {
    pub reference: String,
    /// What the reader has to see to.
    pub caveat: Option<String>,
}

impl<'j> Style<'j> {
    /// For a HostedCluster or a NodePool.
    pub fn of(json: &'j Value, atlas: &Atlas) -> Option<Self> {
        let image = Image::parse(text_at(json, IMAGE)?);
        let in_tag = image.tag.and_then(|tag| Architecture::split_tag(tag).1);
        let reported = text_at(json, "/status/payloadArch").and_then(Architecture::named);
        // The status lags a switch to another architecture.
        let is_current = in_tag.is_none() || in_tag == reported;
        let digest = image.digest.or(running_digest(json).filter(|_| is_current));
        let in_graph = digest.and_then(|digest| atlas.architecture_of(digest));
        Some(Self { json, image, architecture: in_tag.or(in_graph).or(reported), digest })
    }

    fn is_pinned(&self) -> bool {
        self.image.digest.is_some()
    }

    /// `own` has the graphs of this image's architecture.
    pub fn name(&self, release: &Release, atlas: &Atlas, own: &Choice) -> Named {
        let Image { repository, .. } = self.image;
        let tag = self.tag_like_its_own(release);
        let wants_digest = self.is_pinned() || tag.is_none();
        let digest = || atlas.digest_in(own, release).or_else(|| self.offered_digest(release, atlas));
        if let Some(digest) = wants_digest.then(digest).flatten() {
            let tag = tag.map(|tag| format!(":{tag}")).unwrap_or_default();
            return Named { reference: format!("{repository}{tag}@{digest}"), caveat: None };
        }
        let (tag, remedy) = match (tag, self.architecture) {
            (Some(tag), _) => (tag, "pin it yourself"),
            (None, Some(architecture)) => {
                (format!("{release}{}", architecture.tag_suffix), "pin it yourself")
            }
            (None, None) => {
                (format!("{release}{PLACEHOLDER}"), "put the cluster's in place of ARCH, and pin it")
            }
        };
        let caveat = (self.is_pinned() || tag.ends_with(PLACEHOLDER)).then(|| {
            format!(
                "the image is a tag, since no graph is known to be of the cluster's architecture; {remedy}"
            )
        });
        Named { reference: format!("{repository}:{tag}"), caveat }
    }

    /// Nothing, unless its own tag is a version.
    fn tag_like_its_own(&self, release: &Release) -> Option<String> {
        let tag = self.image.tag?;
        let own = Release::named_by(tag)?.to_string();
        let (prefix, suffix) = tag.split_once(&own)?;
        Some(format!("{prefix}{release}{suffix}"))
    }

    /// The cluster's own version operator has asked for its architecture.
    fn offered_digest(&self, release: &Release, atlas: &Atlas) -> Option<&'j str> {
        let digest = Image::parse(text_at(offer(self.json, release)?, "/image")?).digest?;
        (self.digest == running_digest(self.json) && atlas.release_of(digest).is_none()).then_some(digest)
    }
}

fn running_digest(json: &Value) -> Option<&str> {
    Image::parse(text_at(json, "/status/version/desired/image")?).digest
}

/// The release as a HostedCluster's status offers it, with or without conditions.
fn offer<'j>(json: &'j Value, release: &Release) -> Option<&'j Value> {
    let conditional =
        list_at(json, "/status/version/conditionalUpdates").iter().map(|update| &update["release"]);
    let name = release.to_string();
    list_at(json, "/status/version/availableUpdates")
        .iter()
        .chain(conditional)
        .find(|it| it["version"] == name)
}
