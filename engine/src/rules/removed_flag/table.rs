//! The flags and feature gates that Kubernetes has removed. docs/control-planes.md says how to bring this up to date.

use Component::{ApiServer, ControllerManager, Kubelet, Scheduler};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Component {
    ApiServer,
    ControllerManager,
    Scheduler,
    Kubelet,
}

const ALL: &[Component] = &[ApiServer, ControllerManager, Scheduler, Kubelet];

/// The y of the first 1.y that is known to refuse them, the components, and the flags.
///
/// The rows from 1.29 to 1.34 come from running the programs, and the others from reading their source.
static FLAGS: &[(u32, &[Component], &[&str])] = &[
    (
        26,
        ALL,
        &[
            "add-dir-header",
            "alsologtostderr",
            "log-backtrace-at",
            "log-dir",
            "log-file",
            "log-file-max-size",
            "logtostderr",
            "one-output",
            "skip-headers",
            "skip-log-headers",
            "stderrthreshold",
        ],
    ),
    (27, &[ApiServer], &["master-service-namespace"]),
    (27, &[ControllerManager], &["enable-taint-manager", "pod-eviction-timeout"]),
    (27, &[Kubelet], &["container-runtime"]),
    (28, &[Scheduler], &["lock-object-name", "lock-object-namespace"]),
    (29, &[ApiServer], &["identity-lease-duration-seconds", "identity-lease-renew-interval-seconds"]),
    (29, &[Kubelet], &["master-service-namespace"]),
    (30, &[Kubelet], &["azure-container-registry-config"]),
    (31, &[ApiServer], &["cloud-provider-gce-l7lb-src-cidrs", "cloud-provider-gce-lb-src-cidrs"]),
    (
        31,
        &[ControllerManager],
        &[
            "cloud-provider-gce-lb-src-cidrs",
            "horizontal-pod-autoscaler-downscale-delay",
            "horizontal-pod-autoscaler-upscale-delay",
            "volume-host-allow-local-loopback",
            "volume-host-cidr-denylist",
        ],
    ),
    (31, &[Kubelet], &["iptables-drop-bit", "iptables-masquerade-bit", "keep-terminated-pod-volumes"]),
    (33, &[ApiServer], &["cloud-config", "cloud-provider"]),
    (34, &[Kubelet], &["cloud-config", "register-schedulable"]),
    (35, &[Kubelet], &["pod-infra-container-image"]),
    (37, &[ControllerManager], &["concurrent-service-syncs"]),
    (
        37,
        &[Kubelet],
        &[
            "application-metrics-count-limit",
            "boot-id-file",
            "container-hints",
            "containerd",
            "containerd-namespace",
            "enable-load-reader",
            "event-storage-age-limit",
            "event-storage-event-limit",
            "global-housekeeping-interval",
            "log-cadvisor-usage",
            "machine-id-file",
            "storage-driver-buffer-duration",
            "storage-driver-db",
            "storage-driver-host",
            "storage-driver-password",
            "storage-driver-secure",
            "storage-driver-table",
            "storage-driver-user",
        ],
    ),
];

/// The components share their gates. An entry with a value is a finished gate, which refuses only that value.
static GATES: &[(u32, &[&str])] = &[
    (
        29,
        &[
            "AdvancedAuditing",
            "CSIInlineVolume",
            "CSIMigration",
            "CSIMigrationAWS",
            "CSIMigrationAzureDisk",
            "CSIMigrationGCE",
            "CSIMigrationOpenStack",
            "CSIMigrationvSphere",
            "CSIStorageCapacity",
            "CSRDuration",
            "ControllerManagerLeaderMigration",
            "CronJobTimeZone",
            "DaemonSetUpdateSurge",
            "DefaultPodTopologySpread",
            "DelegateFSGroupToCSIDriver",
            "DevicePlugins",
            "DisableAcceleratorUsageMetrics",
            "DownwardAPIHugePages",
            "DryRun",
            "DynamicKubeletConfig",
            "EndpointSliceTerminatingCondition",
            "EphemeralContainers",
            "ExpandCSIVolumes",
            "ExpandInUsePersistentVolumes",
            "ExpandPersistentVolumes",
            "GRPCContainerProbe",
            "IdentifyPodOS",
            "IndexedJob",
            "JobMutableNodeSchedulingDirectives",
            "JobTrackingWithFinalizers",
            "KubeletCredentialProviders",
            "LegacyServiceAccountTokenNoAutoGeneration",
            "LocalStorageCapacityIsolation",
            "MixedProtocolLBService",
            "MultiCIDRRangeAllocator",
            "NetworkPolicyEndPort",
            "NetworkPolicyStatus",
            "NonPreemptingPriority",
            "OpenAPIV3",
            "PodAffinityNamespaceSelector",
            "PodHasNetworkCondition",
            "PodOverhead",
            "PodSecurity",
            "PreferNominatedNode",
            "ProbeTerminationGracePeriod",
            "RetroactiveDefaultStorageClass",
            "SeccompDefault",
            "ServiceIPStaticSubrange",
            "ServiceInternalTrafficPolicy",
            "ServiceLBNodePortControl",
            "ServiceLoadBalancerClass",
            "StatefulSetMinReadySeconds",
            "SuspendJob",
            "TopologyManager",
            "UserNamespacesStatelessPodsSupport",
            "WindowsHostProcessContainers",
        ],
    ),
    (
        30,
        &[
            "CSIMigrationAzureFile",
            "ExpandedDNSConfig",
            "ExperimentalHostUserNamespaceDefaulting",
            "IPTablesOwnershipCleanup",
            "KubeletPodResources",
            "KubeletPodResourcesGetAllocatable",
            "ProxyTerminatingEndpoints",
            "RemoveSelfLink",
            "SecurityContextDeny",
        ],
    ),
    (
        31,
        &[
            "APIPriorityAndFairness",
            "CSIMigrationRBD",
            "CSINodeExpandSecret",
            "CustomResourceValidationExpressions",
            "DefaultHostNetworkHostPortsInPodTemplates",
            "InTreePluginAWSUnregister",
            "InTreePluginAzureDiskUnregister",
            "InTreePluginAzureFileUnregister",
            "InTreePluginGCEUnregister",
            "InTreePluginOpenStackUnregister",
            "InTreePluginRBDUnregister",
            "InTreePluginvSphereUnregister",
            "JobReadyPods",
            "ReadWriteOncePod",
            "SkipReadOnlyValidationGCE",
        ],
    ),
    (
        32,
        &[
            "CloudDualStackNodeIPs",
            "DRAControlPlaneController",
            "HPAContainerMetrics",
            "KMSv2",
            "LegacyServiceAccountTokenCleanUp",
            "MinDomainsInPodTopologySpread",
            "NewVolumeManagerReconstruction",
            "NodeOutOfServiceVolumeDetach",
            "PodHostIPs",
            "ServerSideApply",
            "ServerSideFieldValidation",
            "StableLoadBalancerNodeSet",
            "ValidatingAdmissionPolicy",
            "ZeroLimitedNominalConcurrencyShares",
        ],
    ),
    (
        33,
        &[
            "APIListChunking",
            "AdmissionWebhookMatchConditions",
            "AggregatedDiscoveryEndpoint",
            "AppArmor",
            "AppArmorFields",
            "CPUManager",
            "DisableCloudProviders",
            "DisableKubeletCloudCredentialProviders",
            "EfficientWatchResumption",
            "JobPodFailurePolicy",
            "KubeProxyDrainingTerminatingNodes",
            "PDBUnhealthyPodEvictionPolicy",
            "PersistentVolumeLastPhaseTransitionTime",
            "RemainingItemCount",
            "VolumeCapacityPriority",
            "WatchBookmark",
        ],
    ),
    (
        34,
        &[
            "DevicePluginCDIDevices",
            "ElasticIndexedJob",
            "PodDisruptionConditions",
            "StatefulSetStartOrdinal",
            "SidecarContainers=false",
        ],
    ),
];

/// The first minor in which the component refuses this flag, if it is no later than `minor`.
pub fn flag_refused_from(component: Component, flag: &str, minor: u32) -> Option<u32> {
    let mut rows =
        FLAGS.iter().filter(|(from, components, _)| *from <= minor && components.contains(&component));
    rows.find(|(_, _, flags)| flags.contains(&flag)).map(|(from, ..)| *from)
}

/// The first minor that refuses this gate, if it is no later than `minor`.
pub fn gate_refused_from(gate: &str, minor: u32) -> Option<u32> {
    GATES.iter().find(|(from, gates)| *from <= minor && gates.contains(&gate)).map(|(from, _)| *from)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn each_name_is_well_formed_and_listed_once() {
        let mut seen = HashSet::new();
        for (_, components, flags) in FLAGS {
            for flag in *flags {
                let is_plain = flag.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'));
                assert!(is_plain && flag.starts_with(char::is_alphabetic), "{flag:?}");
                assert!(components.iter().all(|it| seen.insert(format!("{it:?} {flag}"))), "{flag}");
            }
        }
        for gate in GATES.iter().flat_map(|(_, gates)| *gates) {
            assert!(gate.starts_with(char::is_uppercase) && seen.insert(gate.to_string()), "{gate:?}");
        }
    }
}
