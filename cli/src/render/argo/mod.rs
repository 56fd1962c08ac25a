//! Works out what an Application or an ApplicationSet of Argo CD builds.

mod application;
mod directory;
mod generators;
mod go_template;
mod helm;
mod kustomize;
mod overrides;
mod set;

pub use self::application::{own_addresses, plan as plan_application};
pub use self::set::plan as plan_set;
