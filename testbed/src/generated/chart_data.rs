//! The files in the chart's `data/`, which tell its templates what the engine judges and reads.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use anyhow::{Result, ensure};
use cluster_lifecycle_engine::model::policies::Policy;
use cluster_lifecycle_engine::model::{Kind, Resource, Settings};
use cluster_lifecycle_engine::platforms::capi::policies::optional_kinds;
use cluster_lifecycle_engine::platforms::capi::{CONTROL_PLANE_PROVIDERS, Cluster};
use cluster_lifecycle_engine::platforms::every_kind;
use cluster_lifecycle_engine::rules::deletion_guard::GARBAGE_COLLECTORS;

/// Each file's name and content.
pub(super) fn files(policies: &[Policy]) -> Result<[(&'static str, String); 4]> {
    Ok([
        ("accounts.yaml", accounts_data()),
        ("kinds.yaml", kinds_data(policies)?),
        ("platforms.yaml", platforms_data(policies)?),
        ("providers.yaml", providers_data()?),
    ])
}

/// The kinds that the chart judges and grants only for some providers, each with the names of those providers.
pub fn providers_of_kinds() -> BTreeMap<&'static str, Vec<&'static str>> {
    let control_planes = CONTROL_PLANE_PROVIDERS.iter().map(|row| (row.id, row.kind.name));
    let mut providers: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (provider, kind) in control_planes.chain(optional_kinds()) {
        providers.entry(kind).or_default().push(provider);
    }
    providers
}

/// The entries that the chart's value `controlPlanes` takes.
pub fn control_planes() -> BTreeSet<&'static str> {
    CONTROL_PLANE_PROVIDERS.iter().map(|row| row.id).collect()
}

/// The entries that the chart's value `infrastructure` takes.
pub fn infrastructure() -> BTreeSet<&'static str> {
    &providers_of_kinds().into_values().flatten().collect() - &control_planes()
}

fn accounts_data() -> String {
    let list =
        |accounts: Vec<&str>| accounts.iter().map(|account| format!("\n  - {account}")).collect::<String>();
    format!(
        "# `make generate` writes this file from the engine. It has the accounts whose deletions are let through:\n\
         # the garbage collector's, and the default of the setting deletionGuard.controllers.\n\
         \ngarbageCollectors:{}\n\ncontrollers:{}\n",
        list(GARBAGE_COLLECTORS.into()),
        list(Settings::default().deleting_controllers.iter().map(|account| &**account).collect()),
    )
}

fn kinds_data(policies: &[Policy]) -> Result<String> {
    let mut text = String::from(
        "# `make generate` writes this file from the engine. It has every kind that a policy judges or reads, with\n\
         # an entry for each API group that has it. Versions go from the oldest to the newest. Where a kind has\n\
         # a name, only the object of that name is ever read.\n",
    );
    let kinds = Vec::from_iter(&judged(policies)? | &looked_up(policies)?);
    for namesakes in kinds.chunk_by(|a, b| a.name == b.name) {
        writeln!(text, "\n{}:", namesakes[0].name)?;
        for kind in namesakes {
            let Kind { group, plural, .. } = kind;
            let versions = Vec::from_iter(kind.versions.iter().rev().copied()).join(", ");
            writeln!(text, "  - group: {group:?}\n    versions: [{versions}]\n    resource: {plural}")?;
            if kind.platform == Cluster::KIND.platform && kind.versions == Cluster::KIND.versions {
                writeln!(text, "    isOfClusterApi: true")?;
            }
            if let Some(only_name) = kind.only_name {
                writeln!(text, "    name: {only_name}")?;
            }
        }
    }
    Ok(text)
}

fn platforms_data(policies: &[Policy]) -> Result<String> {
    let mut text = String::from(
        "# `make generate` writes this file from the policies.rs files in engine/src/platforms. It has each\n\
         # platform's policies. engine/src/model/policies.rs explains the fields.\n",
    );
    for platform in platforms(policies) {
        writeln!(text, "\n{platform}:")?;
        for policy in policies.iter().filter(|policy| policy.platform == platform) {
            writeln!(text, "  {}:", policy.name)?;
            writeln!(text, "    judges: {}", yaml_list(&policy.judges))?;
            writeln!(text, "    operations: {}", yaml_list(policy.operations))?;
            writeln!(text, "    conditions: [{}]", policy.conditions.join(", "))?;
            writeln!(text, "    gets: {}", yaml_list(&policy.gets))?;
            writeln!(text, "    lists: {}", yaml_list(&policy.lists))?;
        }
    }
    Ok(text)
}

fn providers_data() -> Result<String> {
    let mut text = String::from(
        "# `make generate` writes this file from the engine. A kind that is listed here is judged and granted only\n\
         # if the values choose one of its providers.\n\n",
    );
    for (kind, providers) in providers_of_kinds() {
        writeln!(text, "{kind}: {}", yaml_list(&providers))?;
    }
    Ok(text)
}

pub(super) fn platforms(policies: &[Policy]) -> BTreeSet<&'static str> {
    policies.iter().map(|policy| policy.platform).collect()
}

pub(super) fn judged(policies: &[Policy]) -> Result<BTreeSet<&'static Kind>> {
    kinds_named(policies.iter().flat_map(|policy| &policy.judges))
}

pub(super) fn looked_up(policies: &[Policy]) -> Result<BTreeSet<&'static Kind>> {
    kinds_named(policies.iter().flat_map(|policy| policy.gets.iter().chain(&policy.lists)))
}

/// One name stands for the kinds of that name in every API group.
pub(super) fn kinds_named<'a>(
    names: impl IntoIterator<Item = &'a &'a str>,
) -> Result<BTreeSet<&'static Kind>> {
    let mut kinds = BTreeSet::new();
    for name in names {
        let found: Vec<_> = every_kind().filter(|kind| kind.name == *name).collect();
        ensure!(!found.is_empty(), "a policy names {name}, which is not among the engine's kinds");
        kinds.extend(found);
    }
    Ok(kinds)
}

pub(super) fn yaml_list(names: &[&str]) -> String {
    format!("[{}]", Vec::from_iter(BTreeSet::from_iter(names.iter().copied())).join(", "))
}
