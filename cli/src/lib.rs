//! The policy's own engine, with lookups answered from files.
//!
//! `read` turns paths into manifests, with the help of `kustomize`. `git` and `live` give their
//! earlier versions, `judge` asks the engine, and `report` writes its answers. `plan` is the
//! second command, and `graph` reads update graphs for both.

#![forbid(unsafe_code)]

pub mod command;
mod exit;
mod git;
mod graph;
pub mod inputs;
mod judge;
mod kustomize;
mod live;
mod paths;
pub mod plan;
mod programs;
mod read;
pub mod report;
mod settings;

/// Reading a fleet is mostly small allocations on several threads, which system allocators are slow at.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
