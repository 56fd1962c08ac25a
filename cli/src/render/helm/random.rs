//! Keeps a chart's random values from passing for a change.

use std::ops::Range;

use crate::system::files::digest;
use crate::yaml;

/// The functions whose result differs from run to run, by the start of their names.
pub const FUNCTIONS: [&str; 9] =
    ["rand", "uuidv4", "now", "shuffle", "genCA", "genSelf", "genSigned", "genPrivate", "htpasswd"];

/// The first of two runs, where each value that differs between them has a stand-in. That is the same in
/// every revision, and is shared by no other field or release.
pub fn steadied(first: &str, second: &str, release: &str) -> String {
    let (mut replacements, documents) = (Vec::<(Range<usize>, String)>::new(), yaml::readable(first));
    for (one, other) in documents.iter().zip(yaml::readable(second)) {
        for ((path, leaf), (other_path, other_leaf)) in one.leaves().into_iter().zip(other.leaves()) {
            if let (Some(text), Some(other_text)) = (leaf.scalar(), other_leaf.scalar())
                && path == other_path
                && text != other_text
            {
                let digits = format!("{:020}", digest((release, one.text_at("kind"), &path)));
                // With a letter first, it stays a text and is fit for a name.
                let stand_in = leaf.text().map_or("1".into(), |_| format!("x{}", &digits[12..]));
                let line_end = if first[leaf.span()].ends_with('\n') { "\n" } else { "" };
                replacements.push((leaf.span(), stand_in + line_end));
            }
        }
    }
    replacements.sort_by_key(|(span, _)| span.start);
    let (mut text, mut copied) = (String::new(), 0);
    for (span, stand_in) in replacements {
        // An alias has the span of its anchor.
        if let Some(between) = first.get(copied..span.start) {
            text.extend([between, &stand_in]);
            copied = span.end;
        }
    }
    text + &first[copied..]
}
