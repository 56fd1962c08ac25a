//! Something to say about a file.

use std::fmt;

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
