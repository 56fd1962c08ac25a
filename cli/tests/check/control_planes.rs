//! Upgrades of Cluster API's control planes.
