//! Regular expressions as Go reads them, each compiled once.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, RwLock};

use regex::{Regex, RegexBuilder};

/// A long run of Unicode's letters, as in the pattern of a host name, is past the library's own limit.
const SIZE_LIMIT: usize = 64 << 20;

/// The expression to search `text` with. None if the library cannot read the pattern.
pub fn compiled(pattern: &str, text: &str) -> Option<Arc<Regex>> {
    type Cache = RwLock<HashMap<String, Option<Arc<Regex>>>>;
    static CACHES: LazyLock<[Cache; 2]> = LazyLock::new(Default::default);
    let is_for_ascii = text.is_ascii();
    let cache = &CACHES[usize::from(is_for_ascii)];
    if let Some(known) = cache.read().ok()?.get(pattern) {
        return known.clone();
    }
    let regex = RegexBuilder::new(&translated(pattern, is_for_ascii)).size_limit(SIZE_LIMIT).build();
    cache.write().ok()?.entry(pattern.to_owned()).or_insert(regex.ok().map(Arc::new)).clone()
}

/// Go's `\d`, `\w` and `\s` know only ASCII, and its classes have no operators. For ASCII text, Unicode's
/// classes are cut down to ASCII too, which makes them far quicker to compile.
pub fn translated(pattern: &str, is_for_ascii: bool) -> String {
    let (mut result, mut rest, mut is_in_class) = (String::new(), pattern, false);
    while let Some(first) = rest.chars().next() {
        let through = |end: char| rest.find(end).map_or(rest.len(), |at| at + 1);
        let length = match first {
            '\\' if rest[1..].starts_with("p{") => through('}'),
            '\\' => 1 + rest[1..].chars().next().map_or(0, char::len_utf8),
            '[' if is_in_class && rest.starts_with("[:") && rest[..through(']')].ends_with(":]") => {
                through(']')
            }
            // A closing bracket at the start of a class is a member of it.
            '[' if !is_in_class => {
                ["[^]", "[]", "["].iter().find(|it| rest.starts_with(**it)).map_or(1, |it| it.len())
            }
            _ => first.len_utf8(),
        };
        let token;
        (token, rest) = rest.split_at(length);
        match (token, is_in_class) {
            (r"\d", _) => result.push_str("[0-9]"),
            (r"\D", _) => result.push_str("[^0-9]"),
            (r"\w", _) => result.push_str("[0-9A-Za-z_]"),
            (r"\W", _) => result.push_str("[^0-9A-Za-z_]"),
            (r"\s", _) => result.push_str(r"[\t\n\f\r ]"),
            (r"\S", _) => result.push_str(r"[^\t\n\f\r ]"),
            (r"\b" | r"\B", false) => result.extend(["(?-u:", token, ")"]),
            (r"\<" | r"\>", _) => result.push_str(&token[1..]),
            ("[" | "&" | "~", true) => result.extend([r"\", token]),
            ("-", true) if result.ends_with(['-', ']']) && !result.ends_with(r"\]") => result.push_str(r"\-"),
            _ if is_for_ascii && token.starts_with(r"\p{") => result.extend(["[", token, "&&[:ascii:]]"]),
            _ => result.push_str(token),
        }
        is_in_class = if is_in_class { token != "]" } else { first == '[' };
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_means_what_it_means_in_go() {
        for (pattern, fits, does_not_fit) in [
            (r"^\d+$", "12", "١٢"),
            (r"^[\w-.]+$", "a-b.c", "é"),
            (r"^[a&&b[]+$", "a&[", "c"),
            (r"^[^\s]+$", "a\u{a0}b", "a b"),
            (r"^[]a]$", "]", "b"),
            (r"^[[:alpha:]-]+$", "a-b", "a1"),
            (r"^[\p{L}0-9]{1,62}$", "a1", "a-"),
            (r"^[\p{L}0-9]{1,62}$", "é1", "é-"),
            (r"^\<a\>$", "<a>", "a"),
        ] {
            let matches = |text| compiled(pattern, text).expect(pattern).is_match(text);
            assert!(matches(fits) && !matches(does_not_fit), "{pattern}");
        }
    }
}
