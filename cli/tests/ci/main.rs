//! The GitHub action and the pre-commit hook, run on repositories and releases in a temporary folder.
#![cfg(unix)]

/// Ends the test as skipped if one of these programs is missing.
macro_rules! needs {
    ($($program:literal),+) => {
        if let Err(missing) = testbed::programs::find([$($program),+]) {
            // Written directly, since the test harness hides what eprintln! prints.
            let skipped = format!("SKIPPED a test of {}: {missing}\n", module_path!());
            return std::io::Write::write_all(&mut std::io::stderr(), skipped.as_bytes()).unwrap();
        }
    };
}

mod action;
mod fixtures;
mod hook;
mod runner;
