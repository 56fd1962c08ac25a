//! Reads the paths a second time, after files have been edited.
