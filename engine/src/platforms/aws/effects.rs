//! Which changes replace or resize machines.
