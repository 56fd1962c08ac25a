//! The rule `crd-schema`.

mod definitions;
mod filled;
mod version;

pub use self::definitions::Definitions;
