//! A List as kubectl writes it. Its items are read apart, on every core, and never held as one tree.
//!
//! Anything else gives None, and is then parsed whole: another layout, an error, or an item that
//! needs its list, for an anchor or for its kind.

use std::iter::{from_fn, repeat_with};

use rayon::prelude::*;

use super::documents::{Document, split_before};
use super::node::Node;
use super::parse::parse;

/// Only parsing shows where a JSON item ends. So the cores take turns to parse this many, and each reads its
/// own while they are still in its cache.
const BATCH: usize = 64;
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
    let mut has_ended = false;
    let mut next_item = || {
        let mut values = serde_json::Deserializer::from_str(rest).into_iter();
        let item = values.next().filter(|_| !has_ended)?.ok()?;
        let (item_text, after) = rest.split_at(values.byte_offset());
        let next = after.trim_ascii_start().strip_prefix(',');
        (rest, has_ended) = (next.unwrap_or(after), next.is_none());
        Some((item_text, item))
    };
    let batches = repeat_with(|| from_fn(&mut next_item).take(BATCH).collect::<Vec<_>>());
    let mut batches: Vec<_> = (batches.take_while(|batch| !batch.is_empty()).enumerate().par_bridge())
        .map(|(index, batch)| Some((index, batch.into_iter().map(read).collect::<Option<Vec<_>>>()?)))
        .collect::<Option<_>>()?;
    let after = rest.trim_ascii_start().strip_prefix(']').filter(|_| has_ended)?;
    batches.sort_unstable_by_key(|(index, _)| *index);
    let items = batches.into_iter().flat_map(|(_, items)| items).collect();
    Some((items, format!(r#"{before}"items": "{CUT}"{after}"#)))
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

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn names_in(text: &str) -> Option<Vec<String>> {
        each_item(text, 0, &|item| item.root.ok().unwrap().text_at("name").unwrap().to_owned())
    }

    fn list_of(count: usize) -> Value {
        let item = |index: usize| json!({"apiVersion": "v1", "kind": "A", "name": index.to_string()});
        json!({"apiVersion": "v1", "items": (0..count).map(item).collect::<Value>(), "kind": "List"})
    }

    #[test]
    fn every_json_item_is_read_once_and_in_order() {
        for count in [1, BATCH - 1, BATCH, BATCH + 1, 100 * BATCH] {
            let (list, names) = (list_of(count), (0..count).map(|index| index.to_string()).collect());
            assert_eq!(names_in(&list.to_string()), Some(names));
            assert_eq!(names_in(&format!("{list:#}")), names_in(&list.to_string()));
        }
    }

    #[test]
    fn a_json_list_that_is_broken_anywhere_is_not_read_in_part() {
        let list = list_of(2 * BATCH).to_string();
        for index in [0, BATCH - 1, BATCH, 2 * BATCH - 1] {
            let end = format!(r#""name":"{index}"}}"#);
            for wrong in
                [r#""name":"#.to_owned(), format!("{end},"), format!("{end}{{}}"), format!("{end},{{}}")]
            {
                assert_eq!(names_in(&list.replace(&end, &wrong)), None, "{wrong}");
            }
            assert_eq!(names_in(&list[..list.find(&end).unwrap() + end.len()]), None, "cut after {index}");
        }
    }
}
