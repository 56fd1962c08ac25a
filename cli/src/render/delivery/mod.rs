//! What Flux and Argo CD have in common. A *declaration* is one of their objects that applies other objects,
//! and a *delivery* is the root that it stands for.

mod catalogue;
mod context;
mod namespaces;
mod root;

pub use self::catalogue::Catalogue;
pub use self::context::{Context, Renderers, Workspace, below, top_of};
pub use self::namespaces::listed_namespaces;
pub use self::root::{Delivery, Plan};
