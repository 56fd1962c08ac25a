//! Tells which words a text can spell, without building its tree.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

/// The text with its escapes written out, so that a search finds `"hyper\x73hift"` too. It is only
/// fit for searching. None if the text has a tag such as `!!binary`, which can spell anything.
pub fn unescaped(text: &str) -> Option<Cow<'_, str>> {
    static TAG: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"![!<][[:graph:]]{0,40}?(binary|%)|%TAG\s").expect("a valid pattern"));
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        let code = "x([[:xdigit:]]{2})|u([[:xdigit:]]{4})|U([[:xdigit:]]{8})";
        Regex::new(&format!(r"\\(?:{code}|([\r\n\u{{85}}\u{{2028}}\u{{2029}}]\s*)|.)"))
            .expect("a valid pattern")
    });
    if text.contains(['!', '%']) && TAG.is_match(text) {
        return None;
    }
    if !text.contains('\\') {
        return Some(text.into());
    }
    let written_out = |escape: &Captures| {
        let code = (1..=3).find_map(|group| u32::from_str_radix(escape.get(group)?.as_str(), 16).ok());
        match (code.and_then(char::from_u32), escape.get(4), &escape[0][1..]) {
            (Some(character), ..) => character.to_string(),
            (_, Some(_joined_lines), _) => String::new(),
            (_, _, "/") => "/".into(),
            // Outside quotes a backslash is no escape, so the letter after it may start a word.
            (_, _, letter) => format!(" {letter}"),
        }
    };
    Some(ESCAPE.replace_all(text, written_out))
}

#[cfg(test)]
mod tests {
    use super::unescaped;

    #[test]
    fn every_escape_is_seen_through() {
        for text in [r"hyper\x73hift", r"hyper\u0073hift", r"hyper\U00000073hift", "hyper\\\r\n   shift"] {
            assert_eq!(unescaped(text).as_deref(), Some("hypershift"), "{text}");
        }
        for text in ["!!binary aA==", "!!bi%6eary aA==", "!<tag:yaml.org,2002:binary> aA=="] {
            assert_eq!(unescaped(text), None, "{text}");
        }
    }
}
