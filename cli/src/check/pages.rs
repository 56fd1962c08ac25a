//! The reference page of everything that a finding can be named after.

use std::sync::LazyLock;

use cluster_lifecycle_engine::judge::checker_rules::{
    CRD_SCHEMA, MISSING_REFERENCE, PROVIDER_WEBHOOK, TEMPLATE_EDIT,
};
use cluster_lifecycle_engine::judge::{RULES, SKIP};

use super::sight::OUT_OF_SIGHT;

pub struct Page {
    pub id: &'static str,
    /// It is Markdown, with a heading and then a paragraph that sums it up.
    pub text: String,
}

pub static PAGES: LazyLock<Vec<Page>> = LazyLock::new(|| {
    let own = [
        (SKIP, include_str!("pages/skip.md")),
        (OUT_OF_SIGHT, include_str!("pages/out-of-sight.md")),
        (CRD_SCHEMA.id, include_str!("pages/crd-schema.md")),
        (PROVIDER_WEBHOOK.id, include_str!("pages/provider-webhook.md")),
        (TEMPLATE_EDIT.id, include_str!("pages/template-edit.md")),
        (MISSING_REFERENCE.id, include_str!("pages/missing-reference.md")),
    ];
    let rules = RULES.iter().map(|rule| Page { id: rule.id, text: rule.reference() });
    rules.chain(own.map(|(id, text)| Page { id, text: text.to_owned() })).collect()
});

impl Page {
    pub fn summary(&self) -> String {
        self.text.split("\n\n").nth(1).unwrap_or_default().replace('\n', " ")
    }
}
