//! Tells a status that a controller wrote from the stub that a tool rendered.

use serde::Deserializer;

use crate::read::{Token, View, read_parsed, view};

view! {
    struct Manifest { "status" => status: Reports }

    struct Reports { "version" => version: HoldsText, "conditions" => conditions: HoldsText }
}

/// Whether the manifest's status has neither a version nor conditions.
pub(super) fn is_stub<'de>(manifest: impl Deserializer<'de>) -> bool {
    let mut read = Manifest::default();
    read_parsed(&mut read, manifest);
    read == Manifest::default()
}

/// Whether a value has any text in it, at any depth.
#[derive(Clone, Debug, Default, PartialEq)]
struct HoldsText(bool);

impl View for HoldsText {
    fn accept(&mut self, token: Token) -> Result<(), &'static str> {
        self.0 |= matches!(token, Token::Text(text) if !text.is_empty());
        Ok(())
    }

    fn member(&mut self, _key: &str) -> Option<(&str, &mut dyn View)> {
        (!self.0).then_some(("", self))
    }

    fn entry(&mut self) -> Option<&mut dyn View> {
        Some(self)
    }
}
