//! Runs another program to its end.

use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{fmt, thread};

use anyhow::{Context, Result, bail};

use super::files::read_within_limit;
use super::interrupt;

/// The end of a long complaint is where its cause is.
const LONGEST_COMPLAINT: usize = 600;
pub const PAST_THE_LIMIT: &str = "it is past the limit of";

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

/// An error that blames the input.
pub fn complaint(cause: impl ToString) -> anyhow::Error {
    Complaint(cause.to_string()).into()
}

/// What a renderer may spend on untrusted input. Passing one is a [`Complaint`].
#[derive(Clone, Copy)]
pub struct Limits {
    /// This and the limit on memory hold only on Linux.
    pub processor_time: Duration,
    pub memory_mib: u64,
    pub time: Duration,
    pub output_mib: u64,
}

/// Returns the program's standard output.
pub fn output(command: &mut Command) -> Result<Vec<u8>> {
    output_for(command, &[])
}

/// Gives the program this standard input, and returns its standard output.
pub fn output_for(command: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    finish(spawn(command)?, command, input, None)
}

/// Runs a renderer, which may take long and start programs of its own. An interrupt stops them all.
pub fn render(command: &mut Command) -> Result<Vec<u8>> {
    render_within(command, &[], None)
}

/// The limits are set before the input is written, so a program that reads it first cannot outrun them.
pub fn render_within(command: &mut Command, input: &[u8], limits: Option<Limits>) -> Result<Vec<u8>> {
    interrupt::watch()?;
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    let mut leftovers = interrupt::leftovers();
    let child = spawn(command)?;
    let group = child.id();
    leftovers.process_groups.push(group);
    drop(leftovers);

    #[cfg(target_os = "linux")]
    limits.inspect(|limits| restrict(&child, limits));
    let output = finish(child, command, input, limits);
    interrupt::leftovers().process_groups.retain(|other| *other != group);
    output
}

#[cfg(target_os = "linux")]
fn restrict(child: &Child, limits: &Limits) {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};
    for (resource, most) in
        [(Resource::Cpu, limits.processor_time.as_secs()), (Resource::Data, limits.memory_mib << 20)]
    {
        // This fails if the program has ended, or if the machine's own limit is lower.
        let _ = prlimit(
            Some(Pid::from_child(child)),
            resource,
            Rlimit { current: Some(most), maximum: Some(most) },
        );
    }
}

fn spawn(command: &mut Command) -> Result<Child> {
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    child.with_context(|| format!("cannot run {}", command.get_program().display()))
}

fn finish(mut child: Child, command: &Command, input: &[u8], limits: Option<Limits>) -> Result<Vec<u8>> {
    let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
    let (Some(mut stdin), Some(stdout), Some(stderr)) = pipes else { unreachable!("all three are piped") };
    let (started, most_output) = (Instant::now(), limits.map_or(u64::MAX, |limits| limits.output_mib << 20));
    let (output, said) = thread::scope(|scope| {
        // A program that stops reading says why in its exit status.
        scope.spawn(move || stdin.write_all(input));
        let said = scope.spawn(|| last_words(stderr));
        let (sender, printed) = mpsc::channel();
        scope.spawn(move || sender.send(read_within_limit(stdout.take(most_output), 0)));
        let output = printed.recv_timeout(limits.map_or(Duration::MAX, |limits| limits.time)).ok();
        if !matches!(&output, Some(Ok(output)) if (output.len() as u64) < most_output) {
            interrupt::kill_group(child.id());
            let _ = child.kill();
        }
        (output, said.join().expect("reading a pipe does not panic"))
    });
    let (status, program) = (child.wait()?, command.get_program().display());
    let output = output.transpose().with_context(|| format!("cannot read what {program} printed"))?;
    let said = said?;
    if let Some(Limits { processor_time, memory_mib, time, output_mib }) = limits {
        // A signal that comes sooner than this is none of the limit's doing.
        let is_out_of_time = status.code().is_none() && started.elapsed() > processor_time / 4;
        let passed = match &output {
            None => Some(format!("{} seconds", time.as_secs())),
            Some(output) if output.len() as u64 >= most_output => Some(format!("{output_mib} MiB of output")),
            _ if is_out_of_time => Some(format!("{} seconds of processor time", processor_time.as_secs())),
            // Go's runtime exits with 2, and the end of what it says may be only a dump of its stacks.
            _ if status.code() == Some(2) && ["memory", " fp=0x"].iter().any(|it| said.contains(it)) => {
                Some(format!("{memory_mib} MiB of memory"))
            }
            _ => None,
        };
        if let Some(limit) = passed {
            return Err(complaint(format!("{PAST_THE_LIMIT} {limit}")));
        }
    }
    match status.code() {
        Some(0) => Ok(output.unwrap_or_default()),
        None => bail!("{program} was stopped by {status}"),
        _ if said.is_empty() => Err(complaint(status)),
        _ => Err(complaint(said)),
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
