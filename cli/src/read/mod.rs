//! From paths to the manifests of our kinds that they hold.

pub mod collection;
pub mod documents;
mod dump;
pub mod kinds;
pub mod lines;
pub mod manifest;
pub mod node;
mod parse;
pub mod reader;
mod recognise;
pub mod render;
pub mod source;
pub mod stored;
mod tracked;
pub mod tree;
pub mod walk;
pub mod wrappers;
