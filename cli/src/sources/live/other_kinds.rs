//! Reads CRDs, and objects of the kinds that the engine does not know. The API server tells their plural names.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use cluster_lifecycle_engine::platforms::KINDS;
use kube::Client;

use super::requests::{Reply, get, objects_on, reply};
use crate::manifest::kinds::mentions_our_groups;
use crate::manifest::{Collection, Document};

/// For each API group and version, the namespaces that each kind is wanted in.
type Wanted<'d> = BTreeMap<(&'d str, &'d str), BTreeMap<&'d str, BTreeSet<&'d str>>>;

pub async fn read<'d>(
    client: &Client,
    written: impl Iterator<Item = &'d Document>,
    default_namespace: &'d str,
) -> Result<(Collection, Vec<String>)> {
    let (mut pages, mut notes, mut crd_names) = (Vec::new(), Vec::new(), BTreeSet::new());
    for ((group, version), kinds) in wanted(written, default_namespace) {
        let api_version = format!("{group}/{version}");
        let served = reply(client.list_api_group_resources(&api_version).await);
        let Reply::Pages(served) = served.with_context(|| format!("cannot read {api_version}"))? else {
            continue;
        };
        // A subresource, such as nodepools/status, has the kind of its object.
        for resource in served.resources.iter().filter(|resource| !resource.name.contains('/')) {
            let Some(namespaces) = kinds.get(resource.kind.as_str()) else { continue };
            let full_name = format!("{}.{group}", resource.name);
            if KINDS.iter().all(|kind| (kind.group, kind.name) != (group, &resource.kind)) {
                let listed = list(client, &api_version, &resource.name, namespaces, &mut pages).await;
                if !listed.with_context(|| format!("cannot read {full_name}"))? {
                    let kind = &resource.kind;
                    notes.push(format!(
                        "--live is forbidden to list {kind} ({full_name}), so each is judged as new"
                    ));
                }
            }
            crd_names.insert(full_name);
        }
    }
    for name in crd_names {
        let crd =
            get(client, "apiextensions.k8s.io/v1", "customresourcedefinitions", None, Some(&name)).await;
        match crd.with_context(|| format!("cannot read the CRD {name}"))? {
            Reply::Pages(crd) => pages.extend(crd),
            Reply::NotServed => {}
            Reply::Forbidden => {
                notes.push(
                    "--live is forbidden to get customresourcedefinitions.apiextensions.k8s.io".to_owned(),
                );
                break;
            }
        }
    }
    Ok((objects_on(pages), notes))
}

fn wanted<'d>(written: impl Iterator<Item = &'d Document>, default_namespace: &'d str) -> Wanted<'d> {
    // These come from a pull request, and go into a URL.
    let is_a_name = |text: &str| {
        text.starts_with(|first: char| first.is_ascii_lowercase())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte))
    };
    let mut wanted = Wanted::new();
    for Document { group, version, kind_name, namespace, tree, .. } in written {
        if mentions_our_groups(group) && is_a_name(group) && is_a_name(version) {
            let kinds = wanted.entry((group, version)).or_default();
            let namespace = namespace.as_deref().unwrap_or(default_namespace);
            kinds.entry(kind_name).or_default().insert(namespace);
            if let Some(topology) = tree.at("spec.topology").filter(|_| kind_name == "Cluster") {
                let of_class = topology.text_at("classRef.namespace").or(topology.text_at("classNamespace"));
                kinds.entry("ClusterClass").or_default().insert(of_class.unwrap_or(namespace));
            }
        }
    }
    wanted
}

/// Lists in all namespaces or, if that is forbidden, in these. Says whether each of them could be read.
async fn list(
    client: &Client,
    api_version: &str,
    plural: &str,
    namespaces: &BTreeSet<&str>,
    pages: &mut Vec<String>,
) -> Result<bool> {
    if let Reply::Pages(all) = get(client, api_version, plural, None, None).await? {
        pages.extend(all);
        return Ok(true);
    }
    let mut is_whole = true;
    for namespace in namespaces {
        match get(client, api_version, plural, Some(namespace), None).await? {
            Reply::Pages(within) => pages.extend(within),
            _ => is_whole = false,
        }
    }
    Ok(is_whole)
}
