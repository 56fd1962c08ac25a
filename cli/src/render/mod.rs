//! Turns what a walk found into manifests with other programs: Kustomize, or the command of `--render`.

mod command;
mod kustomize;
mod root;
mod stage;

pub use self::command::CommandRoot;
pub use self::kustomize::Kustomize;
pub use self::root::{Output, Root, Sought, Wanted};
