use std::process::ExitCode;

fn main() -> ExitCode {
    testbed::programs::exit_code(benchmark::all())
}
