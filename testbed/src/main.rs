use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use testbed::programs::exit_code;
use testbed::{demo, fixtures, generated};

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
    /// Write the rules' reference pages, the chart's data and metadata.yml from the engine
    Generate,
    /// Write the fixtures of e2e.bats
    Fixtures { folder: PathBuf },
}

fn main() -> ExitCode {
    let out = &mut std::io::stdout();
    exit_code(match Task::parse() {
        Task::Demo { request: None, .. } => demo::examples(out),
        Task::Demo { request: Some(request), settings, objects } => {
            demo::own_request(out, &request, settings.as_deref(), objects.as_deref())
        }
        Task::Generate => generated::write(),
        Task::Fixtures { folder } => fixtures::write(&folder),
    })
}
