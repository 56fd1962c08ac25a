//! From a release image to its version.

use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;

use crate::change::Change;
use crate::finding::{Cause, Known, Unverified};
use crate::image::Image;
use crate::kinds::VersionStatus;
use crate::settings::Settings;
use crate::versions::Version;

/// The host waits for a registry with no timeout, and a cluster may have any number of pools.
const MAX_REGISTRY_LOOKUPS: usize = 8;

#[derive(Default)]
pub(super) struct Cache {
    status: OnceCell<Known<StatusIndex>>,
    registry: RefCell<Vec<(String, Known<Option<Version>>)>>,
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

impl Change<'_> {
    /// The first known version from the settings, the cluster's status, the tag and the registry.
    pub(super) fn image_version(&self, reference: &str) -> Known<Version> {
        let image = &Image::parse(reference);
        let from_tag = || Ok(image.tag.and_then(Version::parse));
        let from_registry = || self.version_in_registry(image);
        // A digest decides what is pulled, whatever the tag before it says.
        let (third, fourth): (&dyn Fn() -> _, &dyn Fn() -> _) = match image.digest {
            Some(_) => (&from_registry, &from_tag),
            None => (&from_tag, &from_registry),
        };
        let from_settings = || Ok(version_in_settings(image, self.settings));
        let mut obstacle = None;
        for source in [&from_settings, &(|| self.version_in_status(image)) as &dyn Fn() -> _, third, fourth] {
            match source() {
                Ok(Some(version)) => return Ok(version),
                Ok(None) => {}
                Err(unverified) => obstacle = Some(unverified),
            }
        }
        Err(obstacle.unwrap_or_else(|| {
            let reason =
                format!("the version of {reference} is unknown; name it in the setting releases.images");
            Unverified::new(Cause::UnknownVersion, reason)
        }))
    }

    fn version_in_status(&self, image: &Image) -> Known<Option<Version>> {
        let index = self.releases.images.status.get_or_init(|| {
            let cluster = self.cluster_with_status()?;
            Ok(cluster.map(|cluster| StatusIndex::new(&cluster.status.version)).unwrap_or_default())
        });
        let index = index.as_ref().map_err(Clone::clone)?;
        match index.versions.get(image.identity()) {
            Some(version) => Ok(Some(*version)),
            None => index.gap.clone().map_or(Ok(None), Err),
        }
    }

    fn version_in_registry(&self, image: &Image) -> Known<Option<Version>> {
        if !self.settings.releases.registries.iter().any(|allowed| image.is_within(allowed)) {
            return Ok(None);
        }
        let mut asked = self.releases.images.registry.borrow_mut();
        if let Some((_, answer)) = asked.iter().find(|(reference, _)| reference == image.reference) {
            return answer.clone();
        }
        if asked.len() >= MAX_REGISTRY_LOOKUPS {
            let reason = format!("the request is past the limit of {MAX_REGISTRY_LOOKUPS} registry lookups");
            return Err(Unverified::new(Cause::Other, reason));
        }
        let label = self.lookup.image_version(image.reference).map_err(Unverified::from);
        let answer = label.map(|label| label.as_deref().and_then(Version::parse));
        asked.push((image.reference.to_owned(), answer.clone()));
        answer
    }
}

/// What is known of an image with no cluster and no registry.
pub fn version_in_settings_or_tag(reference: &str, settings: &Settings) -> Option<Version> {
    let image = Image::parse(reference);
    version_in_settings(&image, settings).or_else(|| image.tag.and_then(Version::parse))
}

fn version_in_settings(image: &Image, settings: &Settings) -> Option<Version> {
    let images = &settings.releases.images;
    images.get(image.reference).or_else(|| images.get(image.digest?)).copied()
}
