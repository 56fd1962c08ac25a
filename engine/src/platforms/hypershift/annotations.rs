//! HyperShift's annotations.

/// On a HostedCluster, it turns off the operator's release checks for the cluster and its pools.
pub const SKIP_RELEASE_VALIDATION: &str = "hypershift.openshift.io/skip-release-image-validation";
/// The image to upgrade to, although the cluster says that it cannot be upgraded.
pub const FORCE_UPGRADE: &str = "hypershift.openshift.io/force-upgrade-to";
/// On the Cluster API objects that the operator writes for a NodePool.
pub const GENERATED_FOR_POOL: &str = "hypershift.openshift.io/nodePool";
pub const DISABLE_IGNITION: &str = "hypershift.openshift.io/disable-ignition-server";
