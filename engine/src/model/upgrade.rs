//! What a platform tells the planner about upgrading its clusters and pools.
