//! How Cluster API upgrades a control plane and its workers.
