//! Asks Git about revisions, and gives their files. The repository itself is never changed.

mod checkout;
mod identity;
mod repository;
mod tree;

pub use self::checkout::{Checkout, Scope};
pub use self::identity::{Identity, address_of};
pub use self::repository::{Commit, FileChange, Repository};
pub use self::tree::{Resolved, Tree};
