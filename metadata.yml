rules:
  - apiGroups: [hypershift.openshift.io]
    apiVersions: [v1beta1]
    resources: [hostedclusters, nodepools]
    operations: [CREATE, UPDATE]
  - apiGroups: [controlplane.cluster.x-k8s.io]
    apiVersions: [v1beta2]
    resources: [rosacontrolplanes]
    operations: [CREATE, UPDATE]
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    apiVersions: [v1beta2]
    resources: [rosamachinepools, awsmachines, awsmachinetemplates]
    operations: [CREATE, UPDATE]
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    apiVersions: [v1beta1]
    resources: [nutanixclusters]
    operations: [CREATE, UPDATE]
  - apiGroups: [cluster.x-k8s.io]
    apiVersions: [v1beta1, v1beta2]
    resources: [clusters]
    operations: [CREATE, UPDATE]
mutating: false
backgroundAudit: true
executionMode: kubewarden-wapc
# The first release whose documentation has field masks.
minimumKubewardenVersion: 1.33.0
contextAwareResources:
  - {apiVersion: hypershift.openshift.io/v1beta1, kind: HostedCluster}
  - {apiVersion: hypershift.openshift.io/v1beta1, kind: NodePool}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: ROSAControlPlane}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: ROSAMachinePool}
  - {apiVersion: v1, kind: ConfigMap}
hostCapabilities:
  - kubernetes/get_resource
  - kubernetes/list_resources_by_namespace
  - oci/v1/oci_manifest_config
annotations:
  io.artifacthub.displayName: Cluster lifecycle
  io.artifacthub.keywords: hypershift, rosa, cluster-api, openshift, nutanix, aws, upgrade
  io.artifacthub.resources: HostedCluster, NodePool, ROSAControlPlane, ROSAMachinePool, AWSMachine, AWSMachineTemplate, NutanixCluster, Cluster
  io.kubewarden.policy.title: cluster-lifecycle-policy
  io.kubewarden.policy.version: 0.1.0
  io.kubewarden.policy.description: Refuses versions, addresses and host settings that would leave a HyperShift, ROSA or Cluster API controller stuck
  io.kubewarden.policy.ociUrl: registry.example.com/cluster-lifecycle-policy
  io.kubewarden.policy.license: Apache-2.0
  io.kubewarden.policy.category: Resource validation
  io.kubewarden.policy.severity: high
