//! Finds and runs other programs.

use std::path::PathBuf;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, ensure};

use crate::files::in_project;

/// Runs a command to its end, and gives its standard output.
pub fn run(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

/// Ends one of our own programs, with the error and its causes on one line.
pub fn exit_code(result: Result<()>) -> ExitCode {
    result
        .inspect_err(|error| eprintln!("error: {error:#}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// Builds the checker with this Cargo profile, and gives its path.
pub fn built_checker(profile: &str) -> Result<PathBuf> {
    built("cluster-lifecycle-check", profile)
}

pub fn built_planner(profile: &str) -> Result<PathBuf> {
    built("cluster-lifecycle-plan", profile)
}

fn built(command: &str, profile: &str) -> Result<PathBuf> {
    let mut cargo = Command::new("cargo");
    // `cargo run` sets these for our own package. ring's build script watches them, and would build anew.
    let is_ours = |name: &String| name.starts_with("CARGO_PKG_") || name.starts_with("CARGO_MANIFEST_");
    std::env::vars().map(|(name, _)| name).filter(is_ours).for_each(|name| _ = cargo.env_remove(name));
    cargo.current_dir(in_project("")).args([
        "build",
        "--locked",
        "--message-format=json",
        "--profile",
        profile,
    ]);
    let messages = run(cargo.args(["--package", "cluster-lifecycle-check", "--bin", command]))?;
    let executable =
        |line| Some(serde_json::from_str::<serde_json::Value>(line).ok()?["executable"].as_str()?.into());
    messages.lines().find_map(executable).with_context(|| format!("cargo built no {command}"))
}

pub fn make(target: &str) -> Command {
    let mut command = Command::new("make");
    // The flags of an outer make would name a job server that this one cannot reach.
    command.env_remove("MAKEFLAGS").current_dir(in_project("")).args(["--silent", target]);
    command
}

/// Takes each program from the variable of its name, such as `KUBE_APISERVER`, or else from PATH.
/// The error names all that are missing.
pub fn find<const N: usize>(names: [&str; N]) -> Result<[PathBuf; N]> {
    let mut missing = Vec::new();
    let found = names.map(|name| {
        let variable = name.to_uppercase().replace('-', "_");
        let chosen = std::env::var_os(&variable).filter(|path| !path.is_empty());
        which::which(chosen.unwrap_or(name.into())).unwrap_or_else(|_| {
            missing.push(format!("{name} (set {variable})"));
            PathBuf::new()
        })
    });
    ensure!(missing.is_empty(), "not on PATH: {}", missing.join(", "));
    Ok(found)
}
