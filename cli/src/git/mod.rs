//! `--base`: what the paths held at an earlier revision. The repository itself is never changed.

pub mod base;
pub mod checkout;
pub mod history;
pub mod repository;
mod scratch;
