//! Runs another program to its end.

use std::io::{self, Read, Seek, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};

use crate::read::source::read_within_limit;

/// The end of a long complaint is where its cause is.
const LONGEST_COMPLAINT: usize = 600;

/// Its standard output. The error is what it wrote to standard error.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    run(command.stdin(Stdio::null()))
}

pub fn output_for(command: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    let mut file = tempfile::tempfile()?;
    file.write_all(input)?;
    file.rewind()?;
    run(command.stdin(file))
}

fn run(command: &mut Command) -> Result<Vec<u8>> {
    let mut errors = tempfile::tempfile()?;
    let child = command.stdout(Stdio::piped()).stderr(errors.try_clone()?).spawn();
    let mut child = child.with_context(|| format!("cannot run {}", command.get_program().display()))?;
    let output = child.stdout.take().map_or(Ok(Vec::new()), |stdout| read_within_limit(stdout, 0));
    if output.is_err() {
        child.kill()?;
    }
    let (status, output) = (child.wait()?, output?);
    if status.success() {
        return Ok(output);
    }
    match complaint(&mut errors)? {
        said if said.is_empty() => bail!("{status}"),
        said => bail!("{said}"),
    }
}

fn complaint(errors: &mut std::fs::File) -> io::Result<String> {
    let start = errors.metadata()?.len().saturating_sub(LONGEST_COMPLAINT as u64);
    let mut bytes = Vec::new();
    errors.seek(io::SeekFrom::Start(start))?;
    errors.read_to_end(&mut bytes)?;
    let said = String::from_utf8_lossy(&bytes).split_whitespace().collect::<Vec<_>>().join(" ");
    Ok(match said.split_once(": ") {
        Some((_, whole_clauses)) if start > 0 => format!("... {whole_clauses}"),
        _ => said,
    })
}
