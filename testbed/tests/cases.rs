//! Runs each case in `cases/` against the built module, as a test of its own.

use libtest_mimic::{Arguments, Trial};
use testbed::wapc::policy;

fn main() -> anyhow::Result<()> {
    let trials = testbed::cases::all()?.into_iter().map(|case| {
        Trial::test(case.name.clone(), move || {
            case.run(policy()).map_err(|error| format!("{error:?}").into())
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit()
}
