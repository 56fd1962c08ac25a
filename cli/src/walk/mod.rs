//! Goes from the paths on the command line to the files, charts and kustomizations in them.

mod file_types;
mod ignores;
mod listing;
mod tracked;
mod walker;

pub use self::file_types::{KUSTOMIZATION_NAMES, is_kustomization, is_walked, may_give_objects};
pub use self::ignores::Exclusions;
pub use self::listing::{Links, Listed, Lister};
pub use self::walker::{Chart, File, Found, LEADS_OUTSIDE, walk};
