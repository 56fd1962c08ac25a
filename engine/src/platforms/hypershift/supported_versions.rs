//! The ConfigMap in which the HyperShift operator lists the minors that it supports.

use std::sync::Arc;

use crate::model::{Context, Metadata, Minor, Object, resource};
use crate::read::{self, Cause, Fault, Known, LongList, Opaque, Status, Text, Token, Unverified, View, view};

view! {
    pub struct SupportedVersions {
        "metadata" => metadata: Metadata,
        "data" => data: SupportedVersionsData,
        "status" => status: Status<Opaque>,
    }

    pub struct SupportedVersionsData { "supported-versions" => minors: Minors }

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
        let lists_none = || {
            Err(Unverified::new(
                Cause::Other,
                format!("the ConfigMap {name} in namespace {namespace} lists no version"),
            ))
        };
        config_map.data.minors.0.clone().unwrap_or_else(lists_none)
    }
}

/// The lowest and the highest minor in a text of JSON. It is read once, for any number of objects.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Minors(Option<Known<(Minor, Minor)>>);

impl View for Minors {
    fn accept(&mut self, token: Token) -> Result<(), &'static str> {
        let Token::Text(json) = token else { return Err("text") };
        let mut listing = Listing::default();
        if read::read(&mut listing, "", &mut serde_json::Deserializer::from_str(json)).is_ok() {
            let range = listing.versions.get().map(|versions| {
                let minors: Vec<_> =
                    versions.iter().filter_map(|minor| Minor::parse(minor.present()?)).collect();
                minors.iter().copied().min().zip(minors.iter().copied().max())
            });
            self.0 = range.transpose();
        }
        Ok(())
    }

    fn spoil(&mut self, fault: &Arc<Fault>) {
        self.0 = Some(Err(Unverified::unreadable(fault)));
    }
}
