//! What a change does to a running cluster.
