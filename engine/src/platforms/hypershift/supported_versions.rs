//! The ConfigMap in which the HyperShift operator lists the minors that it supports.

use crate::model::{Context, Metadata, Minor, Object, resource};
use crate::read::{self, Cause, Known, LongList, Opaque, Status, Text, Unverified, view};

view! {
    pub struct SupportedVersions {
        "metadata" => metadata: Metadata,
        "data" => data: SupportedVersionsData,
        "status" => status: Status<Opaque>,
    }

    pub struct SupportedVersionsData { "supported-versions" => json: Text }

    struct Listing { "versions" => versions: LongList<Text> }
}

resource! { SupportedVersions: "ConfigMap", "configmaps", platform: "HyperShift", only_name: Some(Self::NAME), changes_rarely: true }

impl Object for SupportedVersions {}

impl SupportedVersions {
    pub const NAME: &str = "supported-versions";

    /// The lowest and the highest minor that the operator in this namespace supports.
    pub fn range(context: &Context, namespace: &str) -> Known<(Minor, Minor)> {
        let name = Self::NAME;
        let Some(config_map) = context.get_in::<Self>(namespace, name)? else {
            let reason = format!("there is no ConfigMap {name} in namespace {namespace}");
            return Err(Unverified::new(Cause::MissingSupportedVersions, reason));
        };
        let json = config_map.data.json.text()?.unwrap_or_default();
        let mut listing = Listing::default();
        let is_json = read::read(&mut listing, "", &mut serde_json::Deserializer::from_str(json)).is_ok();
        let minors: Vec<_> =
            listing.versions.get()?.iter().filter_map(|minor| Minor::parse(minor.present()?)).collect();
        let range = minors.iter().copied().min().zip(minors.iter().copied().max());
        range.filter(|_| is_json).ok_or_else(|| {
            Unverified::new(
                Cause::Other,
                format!("the ConfigMap {name} in namespace {namespace} lists no version"),
            )
        })
    }
}
