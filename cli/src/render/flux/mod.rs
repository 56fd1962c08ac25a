//! Works out what a Kustomization or a HelmRelease of Flux builds.

mod finish;
mod kustomization;
mod post_render;
mod release;
mod source;
mod substitute;
mod variables;

pub use self::kustomization::plan as plan_kustomization;
pub use self::release::plan as plan_release;
pub use self::source::own_addresses;
