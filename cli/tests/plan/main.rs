//! Runs `cluster-lifecycle-plan` as a user does.

mod blockers;
mod changes;
mod checker;
mod formats;
mod gitops;
mod graphs;
mod health;
mod images;
mod inventory;
mod kubernetes;
mod manual;
mod pools;
mod properties;
mod repository;
mod rings;
mod rosa;
mod routes;
mod service;
mod sharing;
mod site;
mod waiting;
mod writing;
