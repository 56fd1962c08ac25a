//! How both commands speak on standard error, and end when the input or the call is wrong.

use std::io::Write;
use std::process::ExitCode;

use crate::report::printable;

pub const BAD_INPUT: u8 = 2;

pub fn bad_input(error: anyhow::Error) -> ExitCode {
    say("error", &format!("{error:#}"));
    BAD_INPUT.into()
}

pub fn say(level: &str, text: &str) {
    // There is nowhere left to report a failure to write this.
    let _ = writeln!(std::io::stderr(), "{level}: {}", printable(text));
}
