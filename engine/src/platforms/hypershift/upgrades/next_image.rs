//! The image of another release, written the way that a cluster or a pool writes its own.

use crate::model::Image;
use crate::model::upgrade::{Architecture, ClusterFacts, Edit, Payload, Proposal, Release, ReleaseImages};
use crate::platforms::hypershift::{HostedCluster, NodePool, VersionStatus};
use crate::read::Text;

/// The image in an object's spec, with all that can name another release like it.
pub(super) struct CurrentImage<'a> {
    image: Image<'a>,
    pub payload: Payload,
    /// A cluster's own status lists the digests of its updates, for its own architecture.
    status: Option<&'a VersionStatus>,
    graphs: &'a dyn ReleaseImages,
}

pub(super) struct NextImage {
    pub reference: String,
    /// Why the reference is only a stand-in, and what to pass to get the real one.
    missing: Option<String>,
}

impl NextImage {
    fn known(reference: String) -> Self {
        Self { reference, missing: None }
    }

    pub fn proposal(self, path: &'static str) -> Proposal {
        Proposal { edits: vec![Edit::set(path, self.reference)], missing_image: self.missing, refusal: None }
    }
}

impl<'a> CurrentImage<'a> {
    pub fn of_cluster(cluster: &'a HostedCluster, graphs: &'a dyn ReleaseImages) -> Self {
        let reported = cluster.status.payload_arch.present().and_then(|name| Architecture::named(name));
        Self::new(&cluster.spec.release.image, Some(&cluster.status.version), reported, graphs)
    }

    /// The image that the cluster has before the first step of its plan.
    pub fn of_original(cluster: &ClusterFacts<'a>) -> Self {
        match cluster.view.downcast() {
            Some(hosted) => Self::of_cluster(hosted, cluster.images),
            None => Self::new(const { &Text::Absent }, None, None, cluster.images),
        }
    }

    fn new(
        field: &'a Text,
        status: Option<&'a VersionStatus>,
        reported: Option<Architecture>,
        graphs: &'a dyn ReleaseImages,
    ) -> Self {
        let image = Image::parse(field.present().map_or("", String::as_str));
        let in_tag = architecture_in_tag(&image);
        let running = status.and_then(|status| digest_in(&status.desired.image));
        // The status lags a switch to another architecture.
        let is_current = in_tag.is_none() || in_tag == reported;
        let digest = image.digest.or(running.filter(|_| is_current));
        let in_graph = digest.and_then(|digest| graphs.architecture_of(digest));
        let payload =
            Payload { architecture: in_tag.or(in_graph).or(reported), digest: digest.map(str::to_owned) };
        Self { image, payload, status: status.filter(|_| digest == running), graphs }
    }

    pub fn next(&self, release: &Release) -> NextImage {
        self.named(release, self.image.digest.is_some())
    }

    /// A pool takes the image that its cluster has by then, unless it cannot run that or would lose its pin.
    pub fn next_for_pool(&self, pool: &NodePool, of_cluster: Option<&str>, release: &Release) -> NextImage {
        let own = CurrentImage::new(&pool.spec.release.image, None, None, self.graphs);
        let (is_pinned, payload) = (own.image.digest.is_some(), self.payload.architecture);
        let is_foreign = |(nodes, payload): (&String, Architecture)| {
            payload != Architecture::MULTI && payload.name != nodes
        };
        if pool.spec.arch.present().zip(payload).is_some_and(is_foreign)
            && own.payload.architecture != payload
        {
            return own.next(release);
        }
        let will_do = |image: &Image| image.digest.is_some() || !is_pinned && image.tag_may_exist();
        if let Some(image) = of_cluster.map(Image::parse).filter(will_do) {
            return NextImage::known(image.reference.to_owned());
        }
        let own_pinned = is_pinned.then(|| own.next(release)).filter(|image| image.missing.is_none());
        own_pinned.unwrap_or_else(|| self.named(release, is_pinned))
    }

    fn named(&self, release: &Release, must_pin: bool) -> NextImage {
        let (repository, tag) = (self.image.repository, self.tag_like_its_own(release));
        let wants_digest = must_pin || tag.is_none();
        if let Some(digest) = wants_digest.then(|| self.digest_of(release)).flatten() {
            let tag = tag.map(|tag| format!(":{tag}")).unwrap_or_default();
            return NextImage::known(format!("{repository}{tag}@{digest}"));
        }
        let architecture = self.payload.architecture;
        let graphs = match architecture {
            Some(Architecture { name, .. }) => {
                format!("the graphs for {name} that have its release and {release}")
            }
            None => format!("the graphs that have its digest and {release}"),
        };
        let missing = if must_pin {
            Some(format!(
                "the image is pinned by digest, and no graph of its architecture has a digest for {release}; \
                 pass {graphs}, or --update-service"
            ))
        } else {
            (tag.is_none() && architecture.is_none()).then(|| {
                format!(
                    "the image of {release} cannot be named, because nothing tells the cluster's architecture; \
                     pass its status with --live or --previous, or use a tag such as {release}-multi"
                )
            })
        };
        let suffix = architecture.unwrap_or(Architecture::MULTI).tag_suffix;
        let tag = tag.unwrap_or_else(|| format!("{release}{suffix}"));
        NextImage { reference: format!("{repository}:{tag}"), missing }
    }

    /// Nothing, unless its own tag is a version in a form that its repository can have.
    fn tag_like_its_own(&self, release: &Release) -> Option<String> {
        let tag = self.image.tag.filter(|_| self.image.tag_may_exist())?;
        let own = Release::named_by(tag)?.to_string();
        let (prefix, suffix) = tag.split_once(&own)?;
        Some(format!("{prefix}{release}{suffix}"))
    }

    fn digest_of(&self, release: &Release) -> Option<&str> {
        self.graphs.digest_like(&self.payload, release).or_else(|| {
            let VersionStatus { desired, available_updates, conditional_updates, .. } = self.status?;
            let conditional = conditional_updates.readable().iter().map(|update| &update.release);
            let mut listed = available_updates.readable().iter().chain(conditional).chain([desired]);
            let name = release.to_string();
            let digest = digest_in(&listed.find(|listed| listed.version.is(&name) == Ok(true))?.image)?;
            // A graph that has this digest was just found to be of another architecture.
            self.graphs.release_of(digest).is_none().then_some(digest)
        })
    }
}

fn architecture_in_tag(image: &Image) -> Option<Architecture> {
    Architecture::split_tag(image.tag?).1
}

fn digest_in(reference: &Text) -> Option<&str> {
    Image::parse(reference.present()?).digest
}
