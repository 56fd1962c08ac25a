//! Writes to the terminal or a CI log, where users' text must stay text.

mod progress;
mod streams;
mod text;

pub use self::progress::progress;
pub use self::streams::{BAD_INPUT, bad_input, say, to_stdout, write_json};
pub use self::text::{URL_SEGMENT, counted, markdown_text, printable};
