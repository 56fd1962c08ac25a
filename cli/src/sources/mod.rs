//! Gathers all that a run reads: the paths, their base, dumps, a live cluster and the settings.

pub mod again;
pub mod ages;
mod arguments;
mod base;
mod caveats;
pub mod crds;
pub mod history;
mod inputs;
mod live;
mod moves;
mod reader;
mod revisions;
mod settings;

pub use self::arguments::Arguments;
pub use self::caveats::Caveats;
pub use self::inputs::Inputs;
pub use self::live::{Hidden, LIVE_NAME};
pub use self::revisions::Side;
