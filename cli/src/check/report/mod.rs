//! Writes the findings for people, for programs and for code hosts. Every format renders the one [`Report`].

mod contents;
mod github;
mod json;
mod markdown;
mod sarif;
mod text;

use std::io::{self, Write};

pub use self::contents::Report;
use crate::console::{say, to_stdout};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Github,
    Sarif,
    Markdown,
}

impl Report<'_> {
    pub fn write(&self, format: Format, out: &mut dyn Write) -> io::Result<()> {
        match format {
            Format::Text => text::write(self, out),
            Format::Json => json::write(self, out),
            Format::Github => github::write(self, out),
            Format::Markdown => markdown::write(self, out),
            Format::Sarif => sarif::write(self, out),
        }
    }

    /// Writes the report to standard output, and its notes and errors to standard error.
    pub fn print(&self, format: Format) -> io::Result<()> {
        to_stdout(|out| self.write(format, out))?;
        // The text's own summary says that nothing was found.
        let notes = if format == Format::Text { self.caveats.notes.clone() } else { self.notes() };
        notes.iter().for_each(|note| say("note", note));
        self.caveats.errors.iter().for_each(|error| say("error", &error.to_string()));
        Ok(())
    }
}
