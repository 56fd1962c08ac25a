//! From paths to the manifests of our kinds that they hold.

pub mod collection;
pub mod documents;
pub mod kinds;
pub mod lines;
pub mod manifest;
pub mod node;
pub mod reader;
pub mod render;
pub mod source;
mod tracked;
pub mod tree;
pub mod walk;
pub mod wrappers;
