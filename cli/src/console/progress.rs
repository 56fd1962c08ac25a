//! Shows that a slow step is moving.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A line such as `Rendering 12/200` on standard error. It is drawn only on a terminal, and is erased at the end.
pub fn progress(activity: &'static str, steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {pos}/{len}").expect("the template is valid");
    ProgressBar::new(steps as u64)
        .with_style(style)
        .with_message(activity)
        .with_finish(ProgressFinish::AndClear)
}
