//! One replacement in the text of a file. All that lies around it stays byte for byte.

use std::ops::Range;
use std::sync::Arc;

use crate::manifest::Source;

#[derive(Clone)]
pub struct Splice {
    pub file: Arc<Source>,
    pub range: Range<usize>,
    pub text: String,
}

impl Splice {
    pub fn new(file: &Arc<Source>, range: Range<usize>, text: impl Into<String>) -> Self {
        Self { file: file.clone(), range, text: text.into() }
    }

    pub fn replaced(&self) -> &str {
        &self.file.text[self.range.clone()]
    }

    /// Such as `base/east.yaml:7`.
    pub fn place(&self) -> String {
        format!("{}:{}", self.file.name, self.file.line_at(self.range.start))
    }
}

/// A part of a text, with the splices made. Equal ones count once. The error is a splice that overlaps another.
pub fn spliced<'s>(
    text: &str,
    part: Range<usize>,
    mut splices: Vec<&'s Splice>,
) -> Result<String, &'s Splice> {
    splices.sort_by_key(|splice| (splice.range.start, splice.range.end, &splice.text));
    splices.dedup_by(|a, b| a.range == b.range && a.text == b.text);
    let (mut result, mut done) = (String::with_capacity(part.len()), part.start);
    for splice in splices {
        result.push_str(
            text.get(done..splice.range.start).filter(|_| splice.range.end <= part.end).ok_or(splice)?,
        );
        result.push_str(&splice.text);
        done = splice.range.end;
    }
    Ok(result + &text[done..part.end])
}
