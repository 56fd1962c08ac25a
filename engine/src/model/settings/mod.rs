//! The policy's settings. `docs/settings.md` describes them for users.

mod entry;
mod images;
mod json;
mod parse;
mod values;

pub use images::Images;
pub use json::Json;
pub use values::*;
