//! The time and memory that a command costs.

use std::process::Command;
use std::time::Instant;

use anyhow::{Result, ensure};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use testbed::programs::find;

use crate::quantile;

pub const RUNS: usize = 5;

#[derive(Clone, Copy)]
pub struct Cost {
    pub seconds: f64,
    /// With that of the programs that it ran.
    pub cpu: f64,
}

/// Runs a command and gives its output. A report in JSON with exit code 1 is a denial, and no failure.
pub fn report_of(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output()?;
    let is_a_denial = output.status.code() == Some(1) && output.stdout.starts_with(b"{");
    ensure!(
        output.status.success() || is_a_denial,
        "{command:?} failed:\n{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(output.stdout)
}

/// The jobs take turns, so that a busy moment falls on all alike.
pub fn median_costs<const N: usize>(mut jobs: [Vec<Command>; N]) -> Result<[Cost; N]> {
    let mut samples = [(); N].map(|()| (Vec::new(), Vec::new()));
    for _ in 0..RUNS {
        for (commands, (seconds, cpu)) in jobs.iter_mut().zip(&mut samples) {
            let (start, before) = (Instant::now(), cpu_so_far()?);
            commands.iter_mut().try_for_each(|command| report_of(command).map(drop))?;
            seconds.push(start.elapsed().as_secs_f64());
            cpu.push(cpu_so_far()? - before);
        }
    }
    Ok(samples.map(|(seconds, cpu)| Cost { seconds: quantile(&seconds, 0.5), cpu: quantile(&cpu, 0.5) }))
}

fn peak_mib(command: &Command) -> Option<f64> {
    let [time] = find(["time"]).ok()?;
    let output = Command::new(time)
        .arg("--format=%M")
        .arg(command.get_program())
        .args(command.get_args())
        .output()
        .ok()?;
    Some(String::from_utf8_lossy(&output.stderr).lines().last()?.parse::<f64>().ok()? / 1024.0)
}

/// The seconds of CPU that all the programs which have ended so far have used.
pub fn cpu_so_far() -> Result<f64> {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN)?;
    Ok((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6)
}

/// Prints what a command costs on a fleet and on ten times that, and says whether the target holds.
pub fn growth_row(title: &str, commands: [Command; 2]) -> Result<bool> {
    let memory = peak_mib(&commands[0]).zip(peak_mib(&commands[1]));
    let [small, large] = median_costs(commands.map(|command| vec![command]))?;
    let (time, space) = (large.seconds / small.seconds, memory.map(|(small, large)| large / small));
    let cell = |cost: Cost, mib: Option<f64>| {
        format!("{:.2} s{}", cost.seconds, mib.map(|mib| format!(", {mib:.0} MiB")).unwrap_or_default())
    };
    println!(
        "| {title} | {} | {} | {time:.1} times | {} |",
        cell(small, memory.map(|it| it.0)),
        cell(large, memory.map(|it| it.1)),
        space.map_or("SKIPPED: needs GNU time".into(), |space| format!("{space:.1} times")),
    );
    Ok(time <= 12.0 && space.is_none_or(|space| space <= 12.0))
}
