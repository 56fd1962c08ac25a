//! Each platform that the planner can upgrade.
