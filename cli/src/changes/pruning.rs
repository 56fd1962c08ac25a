//! What Flux, Helm and Argo CD delete, by the settings of an owner and the marks on an object.

use crate::manifest::Owner;
use crate::yaml::Node;

const SYNC_OPTIONS: &str = "argocd.argoproj.io/sync-options";

/// Whether an owner deletes an object that it no longer builds.
pub fn prunes(owner: &Owner, object: &Node) -> bool {
    let spec = &owner.tree;
    match owner.kind.as_str() {
        "Kustomization" => spec.is_true_at("spec.prune") && !is_left_alone_by_flux(object),
        "HelmRelease" => !is_kept_by_helm(object),
        "Application" => {
            let is_off = spec
                .at("spec.syncPolicy.automated.enabled")
                .and_then(Node::scalar)
                .is_some_and(|it| it == "false");
            spec.is_true_at("spec.syncPolicy.automated.prune")
                && !is_off
                && !matches!(sync_option(owner, object, "Prune="), Some("false" | "confirm"))
        }
        _ => {
            !matches!(spec.text_at("spec.syncPolicy.applicationsSync"), Some("create-only" | "create-update"))
        }
    }
}

/// Whether an object is deleted when its owner is.
pub fn goes_with(owner: &Owner, object: &Node) -> bool {
    let spec = &owner.tree;
    match owner.kind.as_str() {
        _ if is_suspended(owner) => false,
        "Kustomization" => match spec.text_at("spec.deletionPolicy") {
            Some("Delete" | "WaitForTermination") => !is_left_alone_by_flux(object),
            Some("Orphan") => false,
            _ => prunes(owner, object),
        },
        "HelmRelease" => !is_kept_by_helm(object),
        "Application" => {
            let mut finalizers = spec.entries_at("metadata.finalizers").iter().filter_map(Node::text);
            finalizers.any(|it| it.split('/').next() == Some("resources-finalizer.argocd.argoproj.io"))
                && !is_kept_by_helm(object)
                && sync_option(owner, object, "Delete=") != Some("false")
        }
        _ => true,
    }
}

pub fn is_suspended(owner: &Owner) -> bool {
    owner.tree.is_true_at("spec.suspend")
}

/// Argo CD's automatic sync does not prune all that an Application has, unless it is told to.
pub fn refuses_to_empty(owner: &Owner) -> bool {
    owner.kind == "Application" && !owner.tree.is_true_at("spec.syncPolicy.automated.allowEmpty")
}

/// Whether an owner leaves an object as it is for now, whatever Git says.
pub fn holds_back_edits(owner: &Owner, object: &Node) -> bool {
    let marks = [("reconcile", "disabled"), ("ssa", "ignore"), ("ssa", "ifnotpresent")];
    is_suspended(owner) || owner.kind == "Kustomization" && has_flux_mark(object, &marks)
}

/// What keeps an owner from deleting an object, in words that follow "first". `object` names it.
pub fn way_to_keep(owner: &Owner, object: &str) -> String {
    match owner.kind.as_str() {
        "Kustomization" => format!("annotate {object} with kustomize.toolkit.fluxcd.io/prune: disabled"),
        "HelmRelease" => format!("annotate {object} with helm.sh/resource-policy: keep"),
        "Application" => format!("annotate {object} with {SYNC_OPTIONS}: Prune=false,Delete=false"),
        _ => format!("set syncPolicy.preserveResourcesOnDeletion: true on {}", owner.title()),
    }
}

fn mark<'n>(object: &'n Node, map: &str, key: &str) -> Option<&'n str> {
    object.at("metadata")?.at(map)?.member(key)?.value.text()
}

fn is_left_alone_by_flux(object: &Node) -> bool {
    has_flux_mark(object, &[("prune", "disabled"), ("reconcile", "disabled"), ("ssa", "ignore")])
}

fn has_flux_mark(object: &Node, marks: &[(&str, &str)]) -> bool {
    marks.iter().any(|(key, value)| {
        let key = format!("kustomize.toolkit.fluxcd.io/{key}");
        ["labels", "annotations"]
            .iter()
            .any(|map| mark(object, map, &key).is_some_and(|it| it.eq_ignore_ascii_case(value)))
    })
}

fn is_kept_by_helm(object: &Node) -> bool {
    mark(object, "annotations", "helm.sh/resource-policy")
        .is_some_and(|it| it.trim().eq_ignore_ascii_case("keep"))
}

/// The object's own value for an option, or else the Application's.
fn sync_option<'n>(application: &'n Owner, object: &'n Node, prefix: &str) -> Option<&'n str> {
    let own = mark(object, "annotations", SYNC_OPTIONS).unwrap_or_default().split(',');
    let shared = application.tree.entries_at("spec.syncPolicy.syncOptions").iter().filter_map(Node::text);
    own.chain(shared).find_map(|option| option.trim().strip_prefix(prefix))
}
