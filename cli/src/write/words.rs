//! The words in which two values differ. A values file or a variable often holds only those, such as the
//! `4.19.20` of an image.

#[derive(Clone, PartialEq)]
pub struct ChangedWord {
    pub old: String,
    pub new: String,
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '.'
}

/// Values of different shapes count as one word each.
pub fn changed_words(old: &str, new: &str) -> Vec<ChangedWord> {
    let between = |character| !is_in_word(character);
    if !old.matches(between).eq(new.matches(between)) {
        return vec![ChangedWord { old: old.into(), new: new.into() }];
    }
    let pairs = old.split(between).zip(new.split(between)).filter(|(old, new)| old != new);
    // A template may add the `v` of `v1.34.1`.
    let bare = pairs.map(|(old, new)| without_v(old).zip(without_v(new)).unwrap_or((old, new)));
    let mut words: Vec<_> = bare.map(|(old, new)| ChangedWord { old: old.into(), new: new.into() }).collect();
    words.dedup();
    words
}

fn without_v(word: &str) -> Option<&str> {
    word.strip_prefix('v').filter(|rest| rest.starts_with(|first: char| first.is_ascii_digit()))
}

/// The offsets at which a word ends, wherever a text has it whole: `4.19` is not in `4.19.20`.
pub fn ends_of<'t>(word: &'t str, text: &'t str) -> impl Iterator<Item = usize> + 't {
    let is_whole = move |at: &usize| {
        let before = &text[..*at];
        !word.is_empty()
            && !before.strip_suffix('v').unwrap_or(before).ends_with(is_in_word)
            && !text[at + word.len()..].starts_with(is_in_word)
    };
    text.match_indices(word).map(|(at, _)| at).filter(is_whole).map(|at| at + word.len())
}
