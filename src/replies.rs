//! Reads the host's replies. It uses the engine's views, so that the module needs only one JSON reader.

use std::sync::Arc;

use cluster_lifecycle_engine::model::{Kind, Object, Selection};
use cluster_lifecycle_engine::read::{self, Flag, Text, Token, View, view};

view! {
    struct Review { "allowed" => allowed: Flag }

    struct ManifestAndConfig { "config" => blob: ConfigBlob }

    struct ConfigBlob { "config" => config: ImageConfig }

    struct ImageConfig { "Labels" => labels: ImageLabels }

    struct ImageLabels { "io.openshift.release" => release: Text }
}

fn fill(view: &mut dyn View, root: &str, json: &str) -> Result<(), String> {
    read::read(view, root, &mut serde_json::Deserializer::from_str(json)).map_err(|error| error.to_string())
}

pub fn is_allowed(json: &str) -> Option<bool> {
    let mut review = Review::default();
    fill(&mut review, "", json).ok()?;
    review.allowed.present().copied()
}

pub fn release_label(json: &str) -> Result<Option<String>, String> {
    let mut reply = ManifestAndConfig::default();
    fill(&mut reply, "", json).map(|()| reply.blob.config.labels.release.present().cloned())
}

pub fn object(kind: &'static Kind, json: &str) -> Result<Arc<dyn Object>, String> {
    let mut object = kind.empty();
    fill(object.as_mut(), kind.name, json).map(|()| object.into())
}

/// Keeps only what is selected, so that memory follows the answer and not the size of the namespace.
pub fn list(kind: &'static Kind, selection: &Selection, json: &str) -> Result<Vec<Arc<dyn Object>>, String> {
    let mut list = List(Items { kind, selection, kept: Vec::new(), latest: None });
    fill(&mut list, "", json)?;
    list.0.keep_latest();
    Ok(list.0.kept)
}

/// The reply to a list, of which only `items` is read.
struct List<'a>(Items<'a>);

impl View for List<'_> {
    fn member(&mut self, key: &str) -> Option<(&str, &mut dyn View)> {
        (key == "items").then_some((self.0.kind.name, &mut self.0))
    }
}

struct Items<'a> {
    kind: &'static Kind,
    selection: &'a Selection,
    kept: Vec<Arc<dyn Object>>,
    /// The item that is being read. Whether to keep it is decided when the next one starts.
    latest: Option<Box<dyn Object>>,
}

impl Items<'_> {
    fn keep_latest(&mut self) {
        self.kept
            .extend(self.latest.take().filter(|object| self.selection.holds(object.as_ref())).map(Arc::from));
    }
}

impl View for Items<'_> {
    fn accept(&mut self, token: Token) -> Result<(), &'static str> {
        if let Token::List = token { Ok(()) } else { Err("a list") }
    }

    fn entry(&mut self) -> Option<&mut dyn View> {
        self.keep_latest();
        Some(self.latest.insert(self.kind.empty()).as_mut())
    }

    fn entries_stand_alone(&self) -> bool {
        true
    }
}
