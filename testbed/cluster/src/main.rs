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
    /// Run only the scenarios that have this text in their title, in upper or lower case
    #[arg(long, default_value = "")]
    only: String,
}

fn main() -> ExitCode {
    let Options { crds, only } = Options::parse();
    exit_code(cluster_test::cluster::test(crds.as_deref(), &only))
}
