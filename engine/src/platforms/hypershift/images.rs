//! Finds the version of a release image.

use std::collections::HashMap;

use super::cluster_status::VersionStatus;
use crate::model::upgrade::Architecture;
use crate::model::{Context, Image, Settings, Version};
use crate::read::{Cause, Known, Unverified};

const OPENSHIFT_REPOSITORY: &str = "quay.io/openshift-release-dev/ocp-release";

impl Image<'_> {
    /// A mirror can have any tag. In OpenShift's own repository a tag is a version and an architecture, as in
    /// `4.18.5-multi` and `4.19.0-rc.1-x86_64`.
    pub fn tag_may_exist(&self) -> bool {
        let is_release = |tag: &str| {
            !tag.starts_with('v') && Version::parse(tag).is_some() && Architecture::split_tag(tag).1.is_some()
        };
        self.repository != OPENSHIFT_REPOSITORY || self.tag.is_some_and(is_release)
    }
}

/// Hands the status of the request's cluster, if it has one, to a reader. It may take a lookup.
type WithStatus<'a> = &'a dyn Fn(&mut dyn FnMut(&VersionStatus)) -> Known<()>;

/// The first known version from the settings, the cluster's status, the tag and the registry.
pub(super) fn image_version(context: &Context, reference: &str, with_status: WithStatus) -> Known<Version> {
    let image = &Image::parse(reference);
    let from_settings = || Ok(context.settings.releases.images.version(image));
    let from_status = || version_in_status(context, image, with_status);
    let from_tag = || Ok(image.tag.and_then(Version::parse));
    let from_registry = || version_in_registry(context, image);
    // A digest decides what is pulled, whatever the tag before it says.
    let sources: [&dyn Fn() -> Known<Option<Version>>; 4] = match image.digest {
        Some(_) => [&from_settings, &from_status, &from_registry, &from_tag],
        None => [&from_settings, &from_status, &from_tag, &from_registry],
    };
    let mut obstacle = None;
    for source in sources {
        match source() {
            Ok(Some(version)) => return Ok(version),
            Ok(None) => {}
            Err(unverified) => obstacle = Some(unverified),
        }
    }
    Err(obstacle.unwrap_or_else(|| {
        let reason = format!("the version of {reference} is unknown; name it in the setting releases.images");
        Unverified::new(Cause::UnknownVersion, reason)
    }))
}

/// The version of an image, as far as it is known without a cluster's status or a registry.
pub(super) fn version_in_settings_or_tag(reference: &str, settings: &Settings) -> Option<Version> {
    let image = Image::parse(reference);
    settings.releases.images.version(&image).or_else(|| image.tag.and_then(Version::parse))
}

/// Like [`version_in_settings_or_tag`], with the status of the cluster if that is at hand.
pub(super) fn version_without_lookups(
    reference: &str,
    settings: &Settings,
    status: Option<&VersionStatus>,
) -> Option<Version> {
    let in_status = || StatusIndex::new(status?).versions.get(Image::parse(reference).identity()).copied();
    version_in_settings_or_tag(reference, settings).or_else(in_status)
}

fn version_in_status(context: &Context, image: &Image, with_status: WithStatus) -> Known<Option<Version>> {
    let index = context.once(|| {
        let mut index = StatusIndex::default();
        if let Err(why) = with_status(&mut |status| index = StatusIndex::new(status)) {
            index.gap = Some(why);
        }
        index
    });
    match index.versions.get(image.identity()) {
        Some(version) => Ok(Some(*version)),
        None => index.gap.clone().map_or(Ok(None), Err),
    }
}

fn version_in_registry(context: &Context, image: &Image) -> Known<Option<Version>> {
    if !context.settings.releases.registries.iter().any(|allowed| image.is_within(allowed)) {
        return Ok(None);
    }
    Ok(context.release_label(image.reference)?.as_deref().and_then(Version::parse))
}

/// The releases in a cluster's status, by [`Image::identity`].
#[derive(Default)]
struct StatusIndex {
    versions: HashMap<String, Version>,
    /// Why a release might be missing from `versions`.
    gap: Option<Unverified>,
}

impl StatusIndex {
    fn new(status: &VersionStatus) -> Self {
        let VersionStatus { desired, history, available_updates, conditional_updates } = status;
        let conditional = conditional_updates.readable().iter().map(|update| &update.release);
        let updates = available_updates.readable().iter().chain(conditional);
        let releases = [(&desired.image, &desired.version)]
            .into_iter()
            .chain(history.readable().iter().map(|entry| (&entry.image, &entry.version)))
            .chain(updates.map(|release| (&release.image, &release.version)));
        let mut versions = HashMap::new();
        for (image, version) in releases {
            if let (Some(image), Some(version)) =
                (image.present(), version.present().and_then(|v| Version::parse(v)))
            {
                versions.entry(Image::parse(image).identity().to_owned()).or_insert(version);
            }
        }
        let gap = history.get().and(available_updates.get()).and(conditional_updates.get()).err();
        Self { versions, gap }
    }
}
