//! Makes untrusted text fit to show.

use std::borrow::Cow;

/// Room for an image reference with a tag and a digest.
const WORD_LIMIT: usize = 200;
const ELLIPSIS: &str = "...";

/// One line of at most `limit` bytes, in which square brackets hold only list indexes.
pub fn clean(text: &str, limit: usize) -> String {
    let is_plain = |byte| matches!(byte, b' '..=b'Z' | b'^'..=b'~');
    if text.len() <= WORD_LIMIT.min(limit) && text.bytes().all(is_plain) {
        return text.to_owned();
    }
    let mut line = String::new();
    // The first cut bounds the work. Long words go next, so that the sentence around them survives.
    for word in shorten(text, limit.saturating_mul(8)).split(is_break).filter(|word| !word.is_empty()) {
        if !line.is_empty() {
            line.push(' ');
        }
        push_without_tags(&mut line, &shorten(word, WORD_LIMIT));
    }
    shorten(&line, limit).into_owned()
}

/// Cuts the middle out, between characters, since both ends of a value or a sentence tell most.
pub fn shorten(text: &str, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit {
        return text.into();
    }
    let half = limit.saturating_sub(ELLIPSIS.len()) / 2;
    let (head, _) = text.split_at(text.floor_char_boundary(half));
    let (_, tail) = text.split_at(text.ceil_char_boundary(text.len().saturating_sub(half)));
    [head, ELLIPSIS, tail].concat().into()
}

/// Puts a hyphen into the phrases that Flux takes for a refused change to an immutable field. With `force`,
/// Flux would delete the object and create it again. It looks for them anywhere, even inside other words.
///
/// Its patterns allow any white space between the words, but [`clean`] leaves only single spaces.
pub fn without_cues_to_delete(denial: &str) -> String {
    denial.replace("is immutable", "is-immutable").replace("immutable field", "immutable-field")
}

fn is_break(character: char) -> bool {
    let steers_direction =
        matches!(character, '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    character.is_whitespace() || character.is_control() || steers_direction
}

fn push_without_tags(line: &mut String, word: &str) {
    for piece in word.split_inclusive(']') {
        let index = piece.strip_suffix(']').and_then(|piece| piece.rsplit_once('['));
        let index = index.filter(|(_, digits)| digits.parse::<u16>().is_ok());
        line.extend(index.map_or(piece, |(before, _)| before).chars().map(|character| match character {
            '[' => '(',
            ']' => ')',
            other => other,
        }));
        if let Some((_, digits)) = index {
            line.extend(["[", digits, "]"]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indexes_stay_and_tags_do_not() {
        assert_eq!(clean("list[12].a [skip] [[a-b]] [x[0]", 100), "list[12].a (skip) ((a-b)) (x[0]");
    }

    #[test]
    fn every_kind_of_break_becomes_one_space() {
        assert_eq!(clean("a\r\n\tb\x1b\u{85}c\u{2028}d\u{202e}e\x7f", 100), "a b c d e");
    }

    #[test]
    fn a_long_word_does_not_cost_the_sentence_its_ends() {
        let line = clean(&format!("the value {} is wrong", "x".repeat(100_000)), 800);
        assert!(
            line.starts_with("the value xx") && line.ends_with("xx is wrong") && line.len() < 250,
            "{line}"
        );
    }
}
