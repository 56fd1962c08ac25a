use std::process::ExitCode;

use benchmark::Part;
use clap::Parser;
use testbed::programs::exit_code;

/// Measures the module and the commands against their targets.
#[derive(Parser)]
struct Options {
    #[arg(value_enum, default_values = ["fuel", "checker", "planner", "latency"])]
    parts: Vec<Part>,
}

fn main() -> ExitCode {
    exit_code(benchmark::run(&Options::parse().parts))
}
