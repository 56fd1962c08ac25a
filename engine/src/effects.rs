//! Asks the platforms what a change will do.
