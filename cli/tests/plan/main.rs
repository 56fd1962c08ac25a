//! Runs `cluster-lifecycle-plan` as a user does.

mod blockers;
mod changes;
mod checker;
mod formats;
mod graphs;
mod health;
mod images;
mod inventory;
mod manual;
mod pools;
mod properties;
mod rosa;
mod routes;
mod service;
mod site;
