//! The text of one input, and what can be wrong with it.

use std::cell::OnceCell;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

pub const STDIN: &str = "-";
pub const STDIN_NAME: &str = "<stdin>";
const MAX_MIB: u64 = 512;

/// Input that cannot be checked.
#[derive(Debug)]
pub struct Problem {
    pub file: String,
    pub line: Option<u32>,
    pub cause: String,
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

/// A problem within a text whose name is not at hand.
pub struct Mistake {
    pub line: u32,
    pub cause: String,
}

pub struct Source {
    pub name: String,
    pub text: String,
    line_starts: OnceCell<Vec<usize>>,
}

pub fn display_name(path: &Path) -> String {
    if path == Path::new(STDIN) {
        STDIN_NAME.into()
    } else {
        path.strip_prefix(".").unwrap_or(path).display().to_string()
    }
}

impl Source {
    pub fn read(path: &Path, name: String) -> Result<Self, Problem> {
        let problem = |cause| Problem { file: name.clone(), line: None, cause };
        let text = decode(&read_bytes(path).map_err(|error| problem(error.to_string()))?);
        // YAML would take a NUL for the end of the file, and find nothing wrong.
        if text.contains('\0') {
            return Err(problem(
                "it holds NUL bytes; save it as UTF-8, or as UTF-16 with a byte-order mark".into(),
            ));
        }
        Ok(Self { name, text, line_starts: OnceCell::new() })
    }

    pub fn problem(&self, Mistake { line, cause }: Mistake) -> Problem {
        Problem { file: self.name.clone(), line: Some(line), cause }
    }

    /// Counted from 1, with YAML's line ends: LF, CRLF or CR.
    pub fn line(&self, number: u32) -> &str {
        let starts = self.line_starts.get_or_init(|| {
            let ends = self.text.match_indices(['\n', '\r']).map(|(at, _)| at);
            let ends = ends.filter(|at| !self.text[*at..].starts_with("\r\n"));
            [0].into_iter().chain(ends.map(|at| at + 1)).collect()
        });
        let start_of = |line: usize| starts.get(line).copied().unwrap_or(self.text.len());
        self.text[start_of(number.saturating_sub(1) as usize)..start_of(number as usize)]
            .trim_end_matches(['\n', '\r'])
    }
}

fn decode(bytes: &[u8]) -> String {
    // A byte-order mark selects UTF-16.
    let (decoded, ..) = encoding_rs::UTF_8.decode(bytes);
    let mut text = String::with_capacity(decoded.len());
    // The YAML parser refuses these, but JSON may hold the controls, and `cat` leaves the marks.
    text.extend(decoded.chars().filter_map(|character| match character {
        '\u{7f}'..='\u{9f}' => Some(' '),
        '\u{feff}' => None,
        other => Some(other),
    }));
    text
}

fn read_bytes(path: &Path) -> io::Result<Vec<u8>> {
    let limit = MAX_MIB << 20;
    let too_large = || io::Error::other(format!("it is past the file size limit of {MAX_MIB} MiB; split it"));
    let input: Box<dyn Read> = if path == Path::new(STDIN) {
        Box::new(io::stdin())
    } else if path.metadata()?.len() > limit {
        return Err(too_large());
    } else {
        Box::new(File::open(path)?)
    };
    let mut bytes = Vec::new();
    if input.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit { Err(too_large()) } else { Ok(bytes) }
}
