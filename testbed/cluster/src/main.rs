use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use testbed::programs::exit_code;

/// Tests the policy as installed, against real servers on loopback.
#[derive(Parser)]
struct Options {
    /// A folder of upstream CRDs, in place of small ones
    #[arg(long)]
    crds: Option<PathBuf>,
}

fn main() -> ExitCode {
    exit_code(cluster_test::cluster::test(Options::parse().crds.as_deref()))
}
