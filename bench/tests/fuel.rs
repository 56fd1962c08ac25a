//! The benchmark's targets for fuel, memory and size, which hold on any machine.

use benchmark::{Targets, fleet, fuel};

#[test]
fn everyday_requests_and_the_module_keep_to_their_targets() -> anyhow::Result<()> {
    Targets::hold(fuel::requests)
}

#[test]
fn an_upgrade_among_thousands_of_node_pools() -> anyhow::Result<()> {
    Targets::hold(fleet::node_pools)
}

#[test]
fn an_upgrade_among_thousands_of_machine_deployments() -> anyhow::Result<()> {
    Targets::hold(fleet::machine_deployments)
}

#[test]
fn a_new_cluster_among_thousands_of_others() -> anyhow::Result<()> {
    Targets::hold(fleet::hosted_clusters)
}
