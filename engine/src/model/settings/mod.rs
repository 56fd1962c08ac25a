//! The policy's settings. `docs/settings.md` describes them for users.

mod images;
mod json;
mod parse;
mod setting;
mod values;

pub use images::Images;
pub use json::Json;
pub use values::*;
