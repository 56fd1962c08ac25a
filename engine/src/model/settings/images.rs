//! `releases.images`, which is read only when a request asks for the version of an image.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use super::json::{Json, UnreadImages};
use super::setting::{Parsed, Setting};
use crate::model::image::Image;
use crate::model::versions::Version;

#[derive(Clone, Debug, Default)]
pub struct Images {
    unread: Option<Arc<UnreadImages>>,
    /// By reference or digest.
    versions: OnceLock<Parsed<HashMap<String, Version>>>,
}

impl Images {
    pub(super) fn new(unread: Arc<UnreadImages>) -> Self {
        Self { unread: Some(unread), versions: OnceLock::new() }
    }

    /// Reads the setting now, and says what is wrong with it.
    pub fn validate(&self) -> Result<(), String> {
        self.versions().as_ref().map(|_| ()).map_err(Clone::clone)
    }

    pub fn version(&self, image: &Image) -> Option<Version> {
        let versions = self.versions().as_ref().ok()?;
        versions.get(image.reference).or_else(|| versions.get(image.digest?)).copied()
    }

    /// Names a reference or a digest that the setting does not.
    pub fn add(&mut self, image: &str, version: Version) {
        self.versions();
        if let Some(Ok(versions)) = self.versions.get_mut() {
            versions.entry(image.to_owned()).or_insert(version);
        }
    }

    fn versions(&self) -> &Parsed<HashMap<String, Version>> {
        self.versions.get_or_init(|| {
            let json = self.unread.as_ref().map_or(Json::Null, |unread| unread.to_map());
            let images = Setting { parent: None, key: "releases.images", value: &json };
            let version = |entry: Setting| {
                let version = entry.version(Version::parse, "an OpenShift version such as \"4.18.5\"")?;
                Ok((entry.key.to_owned(), version))
            };
            images.members()?.filter(|entry| !entry.is_null()).map(version).collect()
        })
    }
}

impl PartialEq for Images {
    fn eq(&self, other: &Self) -> bool {
        self.versions() == other.versions()
    }
}
