//! Standard output and standard error.

use std::io::{self, BufWriter, Write};
use std::process::ExitCode;

use serde::Serialize;

use super::text::printable;

/// The exit code of both commands when the input or the call is wrong, or the machine fails.
pub const BAD_INPUT: u8 = 2;

pub fn bad_input(error: anyhow::Error) -> ExitCode {
    say("error", &format!("{error:#}"));
    BAD_INPUT.into()
}

/// Writes one line, such as `note: …`, to standard error.
pub fn say(level: &str, text: &str) {
    // There is nowhere left to report a failure to write this.
    let _ = writeln!(io::stderr(), "{level}: {}", printable(text));
}

/// Colour is stripped unless standard output is a terminal.
pub fn to_stdout(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(anstream::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        // A reader such as `head` may stop listening, which changes no verdict.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

/// JSON need not escape DEL, C1 controls or `##[`, but terminals and CI runners act on them.
pub fn write_json(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let json = serde_json::to_string_pretty(value)?;
    let mut written = 0;
    // In UTF-8, each C1 control starts with 0xC2.
    for at in memchr::memchr3_iter(b'#', 0x7f, 0xc2, json.as_bytes()) {
        if let Some(found) = json[at..].chars().next().filter(|found| *found <= '\u{9f}') {
            write!(out, "{}\\u{:04x}", &json[written..at], u32::from(found))?;
            written = at + found.len_utf8();
        }
    }
    writeln!(out, "{}", &json[written..])
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_what_a_terminal_or_a_runner_acts_on_is_escaped() {
        let mut out = Vec::new();
        super::write_json(&"##[a\u{7f}\u{80}\u{9f}\u{a0}£é#", &mut out).unwrap();
        assert_eq!(out, "\"\\u0023\\u0023[a\\u007f\\u0080\\u009f\u{a0}£é\\u0023\"\n".as_bytes());
    }
}
