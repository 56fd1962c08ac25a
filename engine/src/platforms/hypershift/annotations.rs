//! HyperShift's own waivers.

/// On a HostedCluster, it turns off the operator's release checks for the cluster and its pools.
pub const SKIP_RELEASE_VALIDATION: &str = "hypershift.openshift.io/skip-release-image-validation";
/// The image to upgrade to, although the cluster says that it cannot be upgraded.
pub const FORCE_UPGRADE: &str = "hypershift.openshift.io/force-upgrade-to";
