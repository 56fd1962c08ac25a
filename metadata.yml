# `make generate` writes rules, contextAwareResources and io.artifacthub.resources from the engine.
rules:
  - apiGroups: [""]
    apiVersions: [v1]
    resources: [namespaces]
    operations: [DELETE]
  - apiGroups: ["cluster.x-k8s.io"]
    apiVersions: [v1beta1, v1beta2]
    resources: [clusters, machinedeployments, machinepools]
    operations: [CREATE, DELETE, UPDATE]
  - apiGroups: ["controlplane.cluster.x-k8s.io"]
    apiVersions: [v1beta2]
    resources: [awsmanagedcontrolplanes, rosacontrolplanes]
    operations: [CREATE, DELETE, UPDATE]
  - apiGroups: ["controlplane.cluster.x-k8s.io"]
    apiVersions: [v1beta1, v1beta2]
    resources: [kubeadmcontrolplanes]
    operations: [CREATE, DELETE, UPDATE]
  - apiGroups: ["hypershift.openshift.io"]
    apiVersions: [v1beta1]
    resources: [hostedclusters, nodepools]
    operations: [CREATE, DELETE, UPDATE]
  - apiGroups: ["infrastructure.cluster.x-k8s.io"]
    apiVersions: [v1beta1]
    resources: [nutanixclusters]
    operations: [CREATE, UPDATE]
  - apiGroups: ["infrastructure.cluster.x-k8s.io"]
    apiVersions: [v1beta2]
    resources: [awsmachinepools, rosamachinepools]
    operations: [CREATE, DELETE, UPDATE]
  - apiGroups: ["infrastructure.cluster.x-k8s.io"]
    apiVersions: [v1beta2]
    resources: [awsmachines, awsmachinetemplates]
    operations: [CREATE, UPDATE]
contextAwareResources:
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: AWSManagedControlPlane}
  - {apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster}
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster}
  - {apiVersion: v1, kind: ConfigMap}
  - {apiVersion: hypershift.openshift.io/v1beta1, kind: HostedCluster}
  - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KubeadmConfigTemplate}
  - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KubeadmControlPlane}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane}
  - {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineDeployment}
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment}
  - {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachinePool}
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachinePool}
  - {apiVersion: config.openshift.io/v1, kind: Network}
  - {apiVersion: hypershift.openshift.io/v1beta1, kind: NodePool}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: ROSAControlPlane}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: ROSAMachinePool}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: ROSANetwork}
mutating: false
backgroundAudit: true
executionMode: kubewarden-wapc
# This is the first release whose documentation has field masks.
minimumKubewardenVersion: 1.33.0
hostCapabilities:
  - kubernetes/can_i
  - kubernetes/get_resource
  - kubernetes/list_resources_all
  - kubernetes/list_resources_by_namespace
  - oci/v1/oci_manifest_config
annotations:
  io.artifacthub.displayName: Cluster lifecycle
  io.artifacthub.keywords: hypershift, rosa, cluster-api, openshift, nutanix, aws, eks, kubeadm, upgrade
  io.artifacthub.resources: AWSMachine, AWSMachinePool, AWSMachineTemplate, AWSManagedControlPlane, Cluster, HostedCluster, KubeadmControlPlane, MachineDeployment, MachinePool, Namespace, NodePool, NutanixCluster, ROSAControlPlane, ROSAMachinePool
  io.kubewarden.policy.title: cluster-lifecycle-policy
  io.kubewarden.policy.version: 0.2.0
  io.kubewarden.policy.description: Refuses versions, addresses and host settings that would leave a HyperShift, ROSA or Cluster API controller stuck
  io.kubewarden.policy.ociUrl: registry.example.com/cluster-lifecycle-policy
  io.kubewarden.policy.license: Apache-2.0
  io.kubewarden.policy.category: Resource validation
  io.kubewarden.policy.severity: high
