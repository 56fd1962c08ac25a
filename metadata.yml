# `make generate` writes rules, contextAwareResources and io.artifacthub.resources from the engine.
rules:
  - apiGroups: [""]
    apiVersions: [v1]
    resources: [namespaces]
    operations: [DELETE]
  - apiGroups: ["bootstrap.cluster.x-k8s.io"]
    apiVersions: [v1beta1, v1beta2]
    resources: [kubeadmconfigtemplates]
    operations: [CREATE, UPDATE]
  - apiGroups: ["cluster.x-k8s.io"]
    apiVersions: [v1beta1, v1beta2]
    resources: [clusters, machinedeployments, machinepools]
    operations: [CREATE, DELETE, UPDATE]
  - apiGroups: ["controlplane.cluster.x-k8s.io"]
    apiVersions: [v1alpha1, v1alpha2]
    resources: [kamajicontrolplanes]
    operations: [CREATE, DELETE, UPDATE]
  - apiGroups: ["controlplane.cluster.x-k8s.io"]
    apiVersions: [v1alpha3]
    resources: [taloscontrolplanes]
    operations: [CREATE, DELETE, UPDATE]
  - apiGroups: ["controlplane.cluster.x-k8s.io"]
    apiVersions: [v1beta2]
    resources: [awsmanagedcontrolplanes, rosacontrolplanes]
    operations: [CREATE, DELETE, UPDATE]
  - apiGroups: ["controlplane.cluster.x-k8s.io"]
    apiVersions: [v1beta1, v1beta2]
    resources: [k0scontrolplanes, k0smotroncontrolplanes, kthreescontrolplanes, kubeadmcontrolplanes, rke2controlplanes]
    operations: [CREATE, DELETE, UPDATE]
  - apiGroups: ["hypershift.openshift.io"]
    apiVersions: [v1beta1]
    resources: [hostedclusters, nodepools]
    operations: [CREATE, DELETE, UPDATE]
  - apiGroups: ["infrastructure.cluster.x-k8s.io"]
    apiVersions: [v1beta1]
    resources: [azuremanagedcontrolplanes, gcpmanagedcontrolplanes]
    operations: [CREATE, DELETE, UPDATE]
  - apiGroups: ["infrastructure.cluster.x-k8s.io"]
    apiVersions: [v1beta1]
    resources: [nutanixclusters]
    operations: [CREATE, UPDATE]
  - apiGroups: ["infrastructure.cluster.x-k8s.io"]
    apiVersions: [v1alpha1, v1beta1]
    resources: [azureasomanagedcontrolplanes]
    operations: [CREATE, DELETE, UPDATE]
  - apiGroups: ["infrastructure.cluster.x-k8s.io"]
    apiVersions: [v1beta2]
    resources: [awsmachinepools, awsmanagedmachinepools, rosamachinepools]
    operations: [CREATE, DELETE, UPDATE]
  - apiGroups: ["infrastructure.cluster.x-k8s.io"]
    apiVersions: [v1beta2]
    resources: [awsmachines, awsmachinetemplates]
    operations: [CREATE, UPDATE]
contextAwareResources:
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachinePool}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: AWSManagedControlPlane}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSManagedMachinePool}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: AzureASOManagedControlPlane}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureASOManagedControlPlane}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureManagedControlPlane}
  - {apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster}
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster}
  - {apiVersion: v1, kind: ConfigMap}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: DevMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: DevMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: DockerMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: DockerMachineTemplate}
  - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: EKSConfig}
  - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: EKSConfigTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: GCPMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: GCPManagedControlPlane}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: HCloudMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: HCloudMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: HetznerBareMetalMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: HetznerBareMetalMachineTemplate}
  - {apiVersion: hypershift.openshift.io/v1beta1, kind: HostedCluster}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: K0sControlPlane}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: K0sControlPlane}
  - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: K0sWorkerConfig}
  - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: K0sWorkerConfig}
  - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: K0sWorkerConfigTemplate}
  - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: K0sWorkerConfigTemplate}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: K0smotronControlPlane}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: K0smotronControlPlane}
  - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KThreesConfig}
  - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KThreesConfig}
  - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KThreesConfigTemplate}
  - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KThreesConfigTemplate}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KThreesControlPlane}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KThreesControlPlane}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1alpha1, kind: KamajiControlPlane}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1alpha2, kind: KamajiControlPlane}
  - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KubeadmConfig}
  - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfig}
  - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KubeadmConfigTemplate}
  - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KubeadmControlPlane}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane}
  - {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineDeployment}
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment}
  - {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachinePool}
  - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachinePool}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: Metal3MachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: Metal3MachineTemplate}
  - {apiVersion: config.openshift.io/v1, kind: Network}
  - {apiVersion: hypershift.openshift.io/v1beta1, kind: NodePool}
  - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: NodeadmConfig}
  - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: NodeadmConfigTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: NutanixMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: OpenStackMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: OpenStackMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1, kind: ProxmoxMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2, kind: ProxmoxMachineTemplate}
  - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: RKE2Config}
  - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: RKE2Config}
  - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: RKE2ConfigTemplate}
  - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: RKE2ConfigTemplate}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: RKE2ControlPlane}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: RKE2ControlPlane}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: ROSAControlPlane}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: ROSAMachinePool}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: ROSANetwork}
  - {apiVersion: bootstrap.cluster.x-k8s.io/v1alpha3, kind: TalosConfigTemplate}
  - {apiVersion: controlplane.cluster.x-k8s.io/v1alpha3, kind: TalosControlPlane}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: VSphereMachineTemplate}
  - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: VSphereMachineTemplate}
  - {apiVersion: vmware.infrastructure.cluster.x-k8s.io/v1beta1, kind: VSphereMachineTemplate}
  - {apiVersion: vmware.infrastructure.cluster.x-k8s.io/v1beta2, kind: VSphereMachineTemplate}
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
  io.artifacthub.resources: AWSMachine, AWSMachinePool, AWSMachineTemplate, AWSManagedControlPlane, AWSManagedMachinePool, AzureASOManagedControlPlane, AzureManagedControlPlane, Cluster, GCPManagedControlPlane, HostedCluster, K0sControlPlane, K0smotronControlPlane, KThreesControlPlane, KamajiControlPlane, KubeadmConfigTemplate, KubeadmControlPlane, MachineDeployment, MachinePool, Namespace, NodePool, NutanixCluster, RKE2ControlPlane, ROSAControlPlane, ROSAMachinePool, TalosControlPlane
  io.kubewarden.policy.title: cluster-lifecycle-policy
  io.kubewarden.policy.version: 0.3.0
  io.kubewarden.policy.description: Refuses versions, addresses and host settings that would leave a HyperShift, ROSA or Cluster API controller stuck
  io.kubewarden.policy.ociUrl: registry.example.com/cluster-lifecycle-policy
  io.kubewarden.policy.license: Apache-2.0
  io.kubewarden.policy.category: Resource validation
  io.kubewarden.policy.severity: high
