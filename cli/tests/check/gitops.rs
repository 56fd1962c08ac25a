//! Repositories as Flux and Argo CD build them.

mod argo;
mod charts;
mod flux;
mod removal;
pub mod repository;
mod sets;
