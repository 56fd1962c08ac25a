//! Runs another program to its end.

use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::{fmt, thread};

use anyhow::{Context, Result, bail};

use super::files::read_within_limit;
use super::interrupt;

/// The end of a long complaint is where its cause is.
const LONGEST_COMPLAINT: usize = 600;

/// What a program wrote to standard error when it ran to its end and failed. Any other error from
/// this module is a fault of the machine, and says nothing about the program's input.
#[derive(Debug)]
pub struct Complaint(pub String);

impl fmt::Display for Complaint {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Complaint {}

/// Returns the program's standard output.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    output_for(command, &[])
}

/// Gives the program this standard input, and returns its standard output.
pub fn output_for(command: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    finish(spawn(command)?, command, input)
}

/// Runs a renderer, which may take long and start programs of its own. An interrupt stops them all.
pub fn render(command: &mut Command) -> Result<Vec<u8>> {
    interrupt::watch()?;
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let mut leftovers = interrupt::leftovers();
    let child = spawn(command)?;
    let group = child.id();
    leftovers.process_groups.push(group);
    drop(leftovers);

    let output = finish(child, command, &[]);
    interrupt::leftovers().process_groups.retain(|other| *other != group);
    output
}

fn spawn(command: &mut Command) -> Result<Child> {
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    child.with_context(|| format!("cannot run {}", command.get_program().display()))
}

fn finish(mut child: Child, command: &Command, input: &[u8]) -> Result<Vec<u8>> {
    let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else { unreachable!("all three are piped") };
    let (output, complaint) = thread::scope(|scope| {
        // A program that stops reading says why in its exit status.
        scope.spawn(move || stdin.write_all(input));
        let complaint = scope.spawn(|| last_words(stderr));
        let output = read_within_limit(stdout, 0);
        if output.is_err() {
            interrupt::kill_group(child.id());
            let _ = child.kill();
        }
        (output, complaint.join().expect("reading a pipe does not panic"))
    });
    let (status, program) = (child.wait()?, command.get_program().display());
    let output = output.with_context(|| format!("cannot read what {program} printed"))?;
    match (status.code(), complaint?) {
        (Some(0), _) => Ok(output),
        (None, _) => bail!("{program} was stopped by {status}"),
        (_, said) if said.is_empty() => Err(Complaint(status.to_string()).into()),
        (_, said) => Err(Complaint(said).into()),
    }
}

/// The end of a stream, on one line.
fn last_words(mut stream: impl Read) -> io::Result<String> {
    let (mut kept, mut is_cut) = (Vec::new(), false);
    while stream.by_ref().take(1 << 16).read_to_end(&mut kept)? > 0 {
        let excess = kept.len().saturating_sub(LONGEST_COMPLAINT);
        is_cut |= excess > 0;
        kept.drain(..excess);
    }
    let said = String::from_utf8_lossy(&kept).split_whitespace().collect::<Vec<_>>().join(" ");
    Ok(match said.split_once(": ") {
        Some((_, whole_clauses)) if is_cut => format!("... {whole_clauses}"),
        _ => said,
    })
}
