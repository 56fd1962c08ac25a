//! The text of one input, and what can be wrong with it.

use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::string::FromUtf8Error;
use std::sync::{Arc, OnceLock};

use crate::kustomize::Root;
use crate::paths::STDIN;

const MAX_MIB: u64 = 512;
const MARK: &str = "\u{feff}";

/// Input that was not checked, and why.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Problem {
    pub file: String,
    pub line: Option<u32>,
    pub cause: String,
}

impl Problem {
    pub fn new(file: &str, cause: impl ToString) -> Self {
        Self { file: file.to_owned(), line: None, cause: cause.to_string() }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}

impl std::error::Error for Problem {}

/// How a text came about.
pub enum Origin {
    File,
    Kustomize(Root),
    /// The output of `--render`.
    Command,
    /// The answer of an API server.
    Live,
}

pub struct Source {
    pub name: String,
    pub location: Arc<Path>,
    pub origin: Origin,
    pub text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(name: String, location: &Path, origin: Origin, bytes: Vec<u8>) -> Self {
        Self { name, location: location.into(), origin, text: decode(bytes), line_starts: OnceLock::new() }
    }

    pub fn read(path: &Path, name: String, location: &Path) -> Result<Self, Problem> {
        let bytes = read_bytes(path).map_err(|error| Problem::new(&name, error))?;
        Ok(Self::new(name, location, Origin::File, bytes))
    }

    pub fn is_lfs_pointer(&self) -> bool {
        self.text.starts_with("version https://git-lfs.github.com/spec/")
    }

    /// Where a slice of the text starts. The parsers borrow each key and most values, so that is their place.
    pub fn offset_of(&self, slice: &str) -> Option<usize> {
        offset_in(&self.text, slice)
    }

    /// A line of rendered text would mean nothing to the user.
    pub fn problem(&self, offset: Option<usize>, cause: impl ToString) -> Problem {
        let line = offset.filter(|_| matches!(self.origin, Origin::File)).map(|offset| self.line_at(offset));
        Problem { line, ..Problem::new(&self.name, cause) }
    }

    /// Counted from 1.
    pub fn line_at(&self, offset: usize) -> u32 {
        self.line_starts().partition_point(|start| *start <= offset).try_into().unwrap_or(u32::MAX)
    }

    pub fn line(&self, number: u32) -> &str {
        let start_of = |line: usize| self.line_starts().get(line).copied().unwrap_or(self.text.len());
        self.text[start_of(number.saturating_sub(1) as usize)..start_of(number as usize)]
            .trim_end_matches(['\n', '\r'])
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            [0].into_iter().chain(memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1)).collect()
        })
    }
}

pub fn offset_in(text: &str, slice: &str) -> Option<usize> {
    slice.as_ptr().addr().checked_sub(text.as_ptr().addr()).filter(|offset| *offset < text.len())
}

/// Every line of the result ends in LF.
fn decode(bytes: Vec<u8>) -> String {
    // A byte-order mark selects UTF-16.
    let decoded = |other: FromUtf8Error| encoding_rs::UTF_8.decode(other.as_bytes()).0.into_owned();
    let mut text = String::from_utf8(bytes).unwrap_or_else(decoded);
    // `cat` leaves each file's mark.
    if text.contains(MARK) {
        text = text.replace(MARK, "");
    }
    let (mut tidy, mut copied) = (String::new(), 0);
    for at in memchr::memchr3_iter(b'\r', 0x7f, 0xc2, text.as_bytes()) {
        let (length, replacement) = match text.as_bytes()[at..] {
            [b'\r', b'\n', ..] => (1, ""),
            [b'\r', ..] => (1, "\n"),
            // The YAML parser refuses DEL and the C1 controls, but JSON may hold them.
            [0x7f, ..] => (1, " "),
            [0xc2, ..=0x9f, ..] => (2, " "),
            _ => continue,
        };
        tidy.reserve(text.len() - copied);
        tidy.extend([&text[copied..at], replacement]);
        copied = at + length;
    }
    if copied == 0 { text } else { tidy + &text[copied..] }
}

pub fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    if path == Path::new(STDIN) {
        return read_within_limit(io::stdin(), 0);
    }
    let file = File::open(path)?;
    read_within_limit(&file, file.metadata()?.len())
}

pub fn read_within_limit(input: impl Read, known_size: u64) -> io::Result<Vec<u8>> {
    let limit = MAX_MIB << 20;
    if known_size <= limit {
        let mut bytes = Vec::with_capacity(known_size as usize);
        if input.take(limit + 1).read_to_end(&mut bytes)? as u64 <= limit {
            return Ok(bytes);
        }
    }
    Err(io::Error::other(format!("it is past the file size limit of {MAX_MIB} MiB; split it")))
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn only_line_ends_controls_and_marks_are_tidied() {
        assert_eq!(decode("café £\u{a0}\t\n".into()), "café £\u{a0}\t\n");
        assert_eq!(decode("\u{feff}a\r\nb\r\r\n\u{feff}c\u{7f}\u{85}\u{9f}é\r".into()), "a\nb\n\nc   é\n");
        assert_eq!(decode(b"caf\xe9\r\n".into()), "caf\u{fffd}\n");
    }
}
