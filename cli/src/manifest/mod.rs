//! Finds the Kubernetes objects in a text, and says what in it could not be read.

mod collection;
mod document;
mod field;
pub mod kinds;
mod owner;
mod placeholders;
mod problem;
mod recognise;
mod source;
mod stored;
mod unread;
mod wrappers;

pub use self::collection::Collection;
pub use self::document::{Document, Manifest};
pub use self::field::Field;
pub use self::owner::Owner;
pub use self::problem::Problem;
pub use self::recognise::{RENDER_IT, read, read_edited};
pub use self::source::{Excerpt, Origin, Position, Rendering, Source};
pub use self::stored::AsStored;
pub use self::unread::{Seriousness, Unread};
pub use self::wrappers::objects_in;
