use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use testbed::{bench, cluster, demo, generated};

/// The programs behind the Makefile's development targets.
#[derive(Parser)]
enum Task {
    /// Run the module on each rule's example, or on a request of your own
    Demo {
        /// An AdmissionReview
        #[arg(long)]
        request: Option<PathBuf>,
        /// The policy's settings
        #[arg(long, requires = "request")]
        settings: Option<PathBuf>,
        /// The objects that lookups find
        #[arg(long, requires = "request")]
        objects: Option<PathBuf>,
    },
    /// Write the rules' reference pages and the fixtures of e2e.bats
    Generate,
    /// Test the shipped manifests against real servers on loopback
    ClusterTest {
        /// A folder of upstream CRDs, in place of small ones
        #[arg(long)]
        crds: Option<PathBuf>,
    },
    /// Measure the module and the checker against their targets
    Bench,
}

fn main() -> ExitCode {
    let out = &mut std::io::stdout();
    let result = match Task::parse() {
        Task::Demo { request: None, .. } => demo::examples(out),
        Task::Demo { request: Some(request), settings, objects } => {
            demo::own_request(out, &request, settings.as_deref(), objects.as_deref())
        }
        Task::Generate => generated::write(),
        Task::ClusterTest { crds } => cluster::test(crds.as_deref()),
        Task::Bench => bench::all(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
