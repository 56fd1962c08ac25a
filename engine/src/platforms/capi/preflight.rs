//! The checks that Cluster API makes before it adds a machine, and the annotation that skips them.

use super::bootstrap::BOOTSTRAP_GROUP;
use super::workers::WorkerSpec;
use crate::model::{Context, Metadata};
use crate::read::Known;

pub const SKIP_PREFLIGHT: &str = "machineset.cluster.x-k8s.io/skip-preflight-checks";

pub const KUBERNETES_SKEW: &str = "KubernetesVersionSkew";
pub const KUBEADM_SKEW: &str = "KubeadmVersionSkew";
pub const CONTROL_PLANE_SKEW: &str = "ControlPlaneVersionSkew";

/// Whether a MachineDeployment's annotation skips this check. If it has none, that of its bootstrap template counts.
pub fn skips_preflight(
    context: &Context,
    metadata: &Metadata,
    spec: &WorkerSpec,
    check: &str,
) -> Known<bool> {
    if let Some(is_skipped) = annotation_skips(metadata, check)? {
        return Ok(is_skipped);
    }
    let reference = &spec.template.spec.bootstrap.config_ref;
    let referent = match reference.bootstrap()? {
        None => reference.by_contract(BOOTSTRAP_GROUP)?,
        known => known,
    };
    let Some(template) = referent.map(|it| it.get(context)).transpose()?.flatten() else { return Ok(false) };
    Ok(annotation_skips(template.metadata(), check)? == Some(true))
}

/// Whether the object's annotation skips this check, if it has that annotation.
pub fn annotation_skips(metadata: &Metadata, check: &str) -> Known<Option<bool>> {
    let names = metadata.annotations.get(SKIP_PREFLIGHT).text()?;
    // The limit is far above the number of checks. It is there because an annotation can hold a million commas.
    Ok(names
        .map(|names| names.split(',').take(1_000).map(str::trim).any(|name| name == check || name == "All")))
}
