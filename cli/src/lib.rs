//! The checker and the planner: the policy's own engine, with lookups answered from files or a cluster.
//!
//! Each folder imports only from those before it in the table in `docs/architecture.md`. To follow a run,
//! start at `commands/check.rs`.

#![forbid(unsafe_code)]

mod changes;
mod check;
pub mod commands;
mod console;
mod git;
mod graph;
mod manifest;
mod plan;
mod render;
mod schema;
mod sources;
mod system;
mod walk;
mod write;
mod yaml;

/// Reading a fleet is mostly small allocations on several threads, which system allocators are slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
