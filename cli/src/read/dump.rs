//! A List as kubectl writes it. Its items are parsed apart, on every core, and never held as one tree.

use std::borrow::Cow;

use rayon::prelude::*;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::documents::{Document, split_before};
use super::node::Node;
use super::parse::parse;

pub struct Dump<'a> {
    list: (&'a str, &'a str),
    /// The text of each. In YAML, that is a list of one.
    items: Vec<&'a str>,
}

impl<'a> Dump<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        let dump = if text.trim_start().starts_with('{') { Self::of_json(text) } else { Self::of_yaml(text) };
        dump.filter(|dump| dump.list.1.ends_with("List") && !dump.items.is_empty())
    }

    /// None if an item does not parse alone, as where it refers to an anchor in another.
    pub fn each<T: Send>(&self, spare: usize, read: &(impl Fn(Document<'a>) -> T + Sync)) -> Option<Vec<T>> {
        let item = |text: &&'a str| {
            let [root] = parse(text, spare / self.items.len()).ok()?.try_into().ok()?;
            Some(read(Document { text, root: Ok(root), list: self.list }))
        };
        self.items.par_iter().map(item).collect()
    }

    fn of_json(text: &'a str) -> Option<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct List<'a> {
            api_version: &'a str,
            kind: &'a str,
            #[serde(borrow)]
            items: Vec<&'a RawValue>,
        }

        let List { api_version, kind, items } = serde_json::from_str(text).ok()?;
        Some(Self { list: (api_version, kind), items: items.into_iter().map(RawValue::get).collect() })
    }

    fn of_yaml(text: &'a str) -> Option<Self> {
        let (api_version, rest) = text.trim_start().strip_prefix("apiVersion: ")?.split_once('\n')?;
        let api_version = Some(api_version).filter(|it| !it.contains([' ', '"', '\'']))?;
        let rest = rest.strip_prefix("items:\n")?;
        let (items, end) = rest.split_at(rest.rfind("\nkind: ")? + 1);
        let [end] = parse(end, 0).ok()?.try_into().ok()?;
        match end.at("kind")? {
            Node::Text(Cow::Borrowed(kind)) if items.starts_with("- ") && end.member("items").is_none() => {
                Some(Self { list: (api_version, kind), items: split_before(items, "\n- ", |_| true) })
            }
            _ => None,
        }
    }
}
