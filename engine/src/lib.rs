//! The rules of cluster-lifecycle-policy, with no tie to waPC, a cluster or a clock.
//!
//! A request flows one way: [`view`] reads it into [`kinds`], the [`rules`] report findings,
//! [`review`] turns those into decisions, and [`response`] words them. [`admission::admit`] does
//! all of that for a Kubewarden payload.

#![forbid(unsafe_code)]

pub mod admission;
pub mod change;
pub mod finding;
pub mod image;
pub mod inventory;
pub mod kinds;
pub mod lookup;
pub mod releases;
pub mod response;
pub mod review;
pub mod rules;
pub mod settings;
pub mod versions;
pub mod view;
pub mod waivers;

#[cfg(test)]
mod testing;
