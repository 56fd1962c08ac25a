//! Makes text fit to show.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC};

/// The characters that must be escaped in one segment of a URL's path.
pub const URL_SEGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// For example `1 object` or `3 objects`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Escapes what a terminal or a CI runner would act on, and leaves the rest of the text as it is.
pub fn printable(text: &str) -> String {
    const LIMIT: usize = 1000;
    let mut shown = String::new();
    for character in text.chars().take(LIMIT) {
        match character {
            '\t' => shown.push(' '),
            '\\' | '"' | '\'' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    if text.chars().nth(LIMIT).is_some() {
        shown.push_str("...");
    }
    // CI runners obey `::` at the start of a line, and `##[` or `##vso[` anywhere in it.
    let prefix = if shown.trim_start().starts_with("::") { "./" } else { "" };
    format!("{prefix}{}", shown.replace("##[", "## [").replace("##vso[", "## vso["))
}

/// Text for the middle of a line of Markdown, with no markup, link, image or mention left in it.
pub fn markdown_text(text: &str) -> String {
    let mut shown = String::new();
    for character in printable(text).chars() {
        match character {
            '&' => shown.push_str("&amp;"),
            '<' => shown.push_str("&lt;"),
            '>' => shown.push_str("&gt;"),
            // Code hosts look for mentions after they have rendered, so only an invisible break will do.
            '@' if !shown.ends_with(char::is_alphanumeric) => shown.push_str("@&#8203;"),
            '(' if shown.ends_with(']') => shown.push_str("\\("),
            '\\' | '`' | '*' | '_' | '[' | ']' | '#' | '|' | '~' | '!' | '$' => {
                shown.extend(['\\', character])
            }
            _ => shown.push(character),
        }
    }
    shown.replace("://", "\\://").replace("www.", "www\\.")
}
