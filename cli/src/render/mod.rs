//! Turns what a walk found into manifests: with Kustomize, as Flux or Argo CD would, or with `--render`.
//!
//! `discovery` finds the objects of Flux and Argo CD. `flux` and `argo` work out the inputs of each, and
//! `kustomize` and `helm` build those.

mod argo;
mod clues;
mod command;
mod delivery;
mod discovery;
mod flux;
mod helm;
mod kustomize;
mod part;
mod root;
mod stage;

pub use self::command::CommandRoot;
pub use self::delivery::{Renderers, Workspace};
pub use self::discovery::{Discovered, Start, discover, without_deliveries};
pub use self::root::{Output, Root, Sought, Wanted};
