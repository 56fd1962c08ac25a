//! The checks that Cluster API makes before it adds a machine, and the annotation that skips them.

use crate::model::Metadata;
use crate::read::Known;

pub const SKIP_PREFLIGHT: &str = "machineset.cluster.x-k8s.io/skip-preflight-checks";

pub const KUBERNETES_SKEW: &str = "KubernetesVersionSkew";
pub const KUBEADM_SKEW: &str = "KubeadmVersionSkew";
pub const CONTROL_PLANE_SKEW: &str = "ControlPlaneVersionSkew";

/// Whether the object's annotation skips this check, if it has that annotation.
pub fn skips_preflight(metadata: &Metadata, check: &str) -> Known<Option<bool>> {
    let names = metadata.annotations.get(SKIP_PREFLIGHT).text()?;
    // The limit is far above the number of checks. It is there because an annotation can hold a million commas.
    Ok(names
        .map(|names| names.split(',').take(1_000).map(str::trim).any(|name| name == check || name == "All")))
}
