//! The rules of cluster-lifecycle-policy, with no tie to waPC, a cluster or a clock.
//!
//! Each part imports only from those before it: [`read`], [`model`], [`platforms`], [`effects`], [`rules`], [`judge`],
//! [`response`], and the entry points [`settings`] and [`admission`].

#![forbid(unsafe_code)]

pub mod admission;
pub mod effects;
pub mod judge;
pub mod model;
pub mod platforms;
pub mod read;
pub mod response;
pub mod rules;
pub mod settings;

#[cfg(test)]
mod testing;
