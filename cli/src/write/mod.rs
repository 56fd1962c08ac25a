//! Makes the next step of each cluster in the working tree.
//!
//! A `wave` has one turn for each cluster. `waiting` says whose step is due, `locate` finds the text to change,
//! and `sharing` holds back what other clusters use too. `files` makes the edits, and takes them back unless
//! `verify` finds that they did just what was planned. `writer` calls these in that order.

mod files;
mod locate;
mod probe;
mod report;
mod sharing;
mod splice;
mod structure;
mod verify;
mod waiting;
mod wave;
mod words;
mod writer;

pub use self::files::repository_of;
pub use self::report::Report;
pub use self::waiting::Pace;
pub use self::wave::Wave;
pub use self::writer::Writer;
