//! A List as kubectl writes it. Its items are read apart, on every core, and never held as one tree.
//!
//! Anything else gives None, and is then parsed whole: another layout, an error, or an item that
//! needs its list, for an anchor or for its kind.

use rayon::prelude::*;

use super::documents::{Document, split_before};
use super::node::Node;
use super::parse::parse;

/// JSON is parsed on one core, and so many items are then shared out.
const BATCH: usize = 256;
/// Stands for the items, in what is left of the list.
const CUT: &str = "cut out";

pub fn each_item<'a, T: Send>(
    text: &'a str,
    spare: usize,
    read: &(impl Fn(Document<'a>) -> T + Sync),
) -> Option<Vec<T>> {
    let is_json = text.trim_start().starts_with('{');
    let read = |(text, item): (&'a str, Node<'a>)| {
        let is_whole = item.member("apiVersion").is_some() && item.member("kind").is_some();
        is_whole.then(|| read(Document { text, root: Ok(item), is_json_item: is_json }))
    };
    let (items, rest_of_list) = match is_json {
        true => json_items(text, &read)?,
        false => yaml_items(text, spare, &read)?,
    };
    let list = only(parse(&rest_of_list, 0).ok()?)?;
    let is_list = list.text_at("kind")?.ends_with("List") && list.duplicate_key().is_none();
    // This shows that the items which were cut out were the list's own.
    (is_list && list.text_at("items") == Some(CUT)).then_some(items)
}

type Read<'a, 'r, T> = dyn Fn((&'a str, Node<'a>)) -> Option<T> + Sync + 'r;

fn json_items<'a, T: Send>(text: &'a str, read: &Read<'a, '_, T>) -> Option<(Vec<T>, String)> {
    let (before, after) = text.split_once(r#""items""#)?;
    let mut rest = after.trim_ascii_start().strip_prefix(':')?.trim_ascii_start().strip_prefix('[')?;
    let (mut items, mut batch) = (Vec::new(), Vec::new());
    loop {
        let mut values = serde_json::Deserializer::from_str(rest).into_iter();
        let item = values.next()?.ok()?;
        let (item_text, after) = rest.split_at(values.byte_offset());
        batch.push((item_text, item));
        let next = after.trim_ascii_start().strip_prefix(',');
        if batch.len() == BATCH || next.is_none() {
            items.extend(batch.par_drain(..).map(read).collect::<Option<Vec<_>>>()?);
        }
        match next {
            Some(next) => rest = next,
            None => {
                return Some((
                    items,
                    format!(r#"{before}"items": "{CUT}"{}"#, after.trim_ascii_start().strip_prefix(']')?),
                ));
            }
        }
    }
}

fn yaml_items<'a, T: Send>(text: &'a str, spare: usize, read: &Read<'a, '_, T>) -> Option<(Vec<T>, String)> {
    let rest = text.trim_start().strip_prefix("apiVersion: v1\nitems:\n")?;
    let (items, after) = rest.split_at(rest.rfind("\nkind: ")? + 1);
    let items = split_before(items, "\n- ", |_| true);
    let item = |text: &&'a str| {
        let Node::List(entries) = only(parse(text, spare / items.len()).ok()?)? else {
            return None;
        };
        read((text, only(entries)?))
    };
    Some((items.par_iter().map(item).collect::<Option<_>>()?, format!("items: {CUT}\n{after}")))
}

fn only(mut nodes: Vec<Node>) -> Option<Node> {
    nodes.pop().filter(|_| nodes.is_empty())
}
