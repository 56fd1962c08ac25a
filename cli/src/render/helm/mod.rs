//! Renders a chart of the repository with `helm template`.

mod chart;
mod program;
mod random;
mod release;
mod trace;
mod values;

pub use self::chart::Chart;
pub use self::program::Helm;
pub use self::release::{Release, Settings};
pub use self::values::{Assignment, Layer};
