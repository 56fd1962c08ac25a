# `make artifacthub-pkg.yml` writes this file.
version: 0.3.0
name: cluster-lifecycle-policy
displayName: Cluster lifecycle
createdAt: 2027-01-01T12:11:40.788564315Z
description: Refuses versions, addresses and host settings that would leave a HyperShift, ROSA or Cluster API controller stuck
license: Apache-2.0
containersImages:
- name: policy
  image: registry.example.com/cluster-lifecycle-policy:v0.3.0
keywords:
- hypershift
- rosa
- cluster-api
- openshift
- nutanix
- aws
- eks
- kubeadm
- upgrade
recommendations:
- url: https://artifacthub.io/packages/helm/kubewarden/kubewarden-controller
annotations:
  kubewarden/contextAwareResources: |
    - apiVersion: bootstrap.cluster.x-k8s.io/v1alpha3
      kind: TalosConfigTemplate
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
      kind: K0sWorkerConfig
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
      kind: K0sWorkerConfigTemplate
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
      kind: KThreesConfig
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
      kind: KThreesConfigTemplate
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
      kind: KubeadmConfig
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
      kind: KubeadmConfigTemplate
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
      kind: RKE2Config
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta1
      kind: RKE2ConfigTemplate
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: EKSConfig
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: EKSConfigTemplate
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: K0sWorkerConfig
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: K0sWorkerConfigTemplate
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: KThreesConfig
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: KThreesConfigTemplate
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: KubeadmConfig
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: KubeadmConfigTemplate
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: NodeadmConfig
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: NodeadmConfigTemplate
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: RKE2Config
    - apiVersion: bootstrap.cluster.x-k8s.io/v1beta2
      kind: RKE2ConfigTemplate
    - apiVersion: cluster.x-k8s.io/v1beta1
      kind: Cluster
    - apiVersion: cluster.x-k8s.io/v1beta1
      kind: MachineDeployment
    - apiVersion: cluster.x-k8s.io/v1beta1
      kind: MachinePool
    - apiVersion: cluster.x-k8s.io/v1beta2
      kind: Cluster
    - apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachineDeployment
    - apiVersion: cluster.x-k8s.io/v1beta2
      kind: MachinePool
    - apiVersion: config.openshift.io/v1
      kind: Network
    - apiVersion: controlplane.cluster.x-k8s.io/v1alpha1
      kind: KamajiControlPlane
    - apiVersion: controlplane.cluster.x-k8s.io/v1alpha2
      kind: KamajiControlPlane
    - apiVersion: controlplane.cluster.x-k8s.io/v1alpha3
      kind: TalosControlPlane
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta1
      kind: K0sControlPlane
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta1
      kind: K0smotronControlPlane
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta1
      kind: KThreesControlPlane
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta1
      kind: KubeadmControlPlane
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta1
      kind: RKE2ControlPlane
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: AWSManagedControlPlane
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: K0sControlPlane
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: K0smotronControlPlane
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KThreesControlPlane
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: KubeadmControlPlane
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: RKE2ControlPlane
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: ROSAControlPlane
    - apiVersion: hypershift.openshift.io/v1beta1
      kind: HostedCluster
    - apiVersion: hypershift.openshift.io/v1beta1
      kind: NodePool
    - apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
      kind: AzureASOManagedControlPlane
    - apiVersion: infrastructure.cluster.x-k8s.io/v1alpha1
      kind: ProxmoxMachineTemplate
    - apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2
      kind: ProxmoxMachineTemplate
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
      kind: AzureASOManagedControlPlane
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
      kind: AzureMachineTemplate
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
      kind: AzureManagedControlPlane
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
      kind: DevMachineTemplate
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
      kind: DockerMachineTemplate
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
      kind: GCPMachineTemplate
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
      kind: GCPManagedControlPlane
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
      kind: HCloudMachineTemplate
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
      kind: HetznerBareMetalMachineTemplate
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
      kind: Metal3MachineTemplate
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
      kind: NutanixMachineTemplate
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
      kind: OpenStackMachineTemplate
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
      kind: VSphereMachineTemplate
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      kind: AWSMachinePool
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      kind: AWSMachineTemplate
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      kind: AWSManagedMachinePool
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      kind: DevMachineTemplate
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      kind: DockerMachineTemplate
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      kind: HCloudMachineTemplate
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      kind: HetznerBareMetalMachineTemplate
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      kind: Metal3MachineTemplate
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      kind: OpenStackMachineTemplate
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      kind: ROSAMachinePool
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      kind: ROSANetwork
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      kind: VSphereMachineTemplate
    - apiVersion: v1
      kind: ConfigMap
    - apiVersion: vmware.infrastructure.cluster.x-k8s.io/v1beta1
      kind: VSphereMachineTemplate
    - apiVersion: vmware.infrastructure.cluster.x-k8s.io/v1beta2
      kind: VSphereMachineTemplate
  kubewarden/mutation: 'false'
  kubewarden/questions-ui: |
    # Rancher drops "" and [] when it saves this form, so no choice here depends on them.
    questions:
      - variable: rules
        label: Rule actions
        description: A rule ID, and deny, warn or ignore. The ID all stands for every rule that is not named. Each rule's page gives its default.
        group: Rules
        type: map[
        default: {}
      - variable: onUnverified
        label: When a rule cannot be checked
        description: Whether a missing cluster, a failed lookup or an image of unknown version warns or denies.
        group: Rules
        type: enum
        options: [warn, deny]
        default: warn
      - variable: skip.annotation
        label: Skip annotation
        description: The annotation that lists the rules to skip for one object.
        group: Waivers
        type: string
        default: cluster-lifecycle-policy/skip
      - variable: skip.users
        label: Users who may waive
        description: If no user and no group is listed, anyone who may write an object may waive its rules.
        group: Waivers
        type: array[
        default: []
      - variable: skip.groups
        label: Groups that may waive
        description: If no user and no group is listed, anyone who may write an object may waive its rules.
        group: Waivers
        type: array[
        default: []
      - variable: skip.honorHyperShiftAnnotation
        label: Honour HyperShift's skip annotation
        description: Whether skip-release-image-validation on a HostedCluster skips the release rules for it and its pools.
        group: Waivers
        type: boolean
        default: true
      - variable: skip.maxDays
        label: Longest term of a waiver
        description: If set, a waiver counts only with an expiry that is at most this many days away. HyperShift's skip annotation cannot expire, and is then not honoured.
        group: Waivers
        type: int
      - variable: skip.forbiddenRules
        label: Rules that may not be waived
        description: Rule IDs, or all for every rule.
        group: Waivers
        type: array[
        default: []
      - variable: releases.minimum
        label: Lowest minor
        description: The lowest OpenShift minor for a new cluster or pool, such as 4.16.
        group: Releases
        type: string
      - variable: releases.maximum
        label: Highest minor
        description: The highest OpenShift minor, such as 4.20.
        group: Releases
        type: string
      - variable: releases.checkOperator
        label: Ask the HyperShift operator
        description: Whether a release must be one that the operator lists in its supported-versions ConfigMap.
        group: Releases
        type: boolean
        default: true
      - variable: releases.operatorNamespace
        label: HyperShift operator's namespace
        description: Where the supported-versions ConfigMap is.
        group: Releases
        type: string
        default: hypershift
      - variable: releases.images
        label: Versions of images
        description: An image reference or digest, and its OpenShift version.
        group: Releases
        type: map[
        default: {}
      - variable: releases.registries
        label: Repositories to look up
        description: The repositories that may be asked for the version of an image.
        group: Releases
        type: array[
        default: []
      - variable: pools.maxMinorsBehind.hypershift
        label: NodePool lag
        description: How many minors a NodePool may be behind its cluster.
        group: Pools
        type: int
        default: 3
      - variable: pools.maxMinorsBehind.rosa
        label: ROSAMachinePool lag
        description: How many minors a ROSAMachinePool may be behind its cluster.
        group: Pools
        type: int
        default: 2
      - variable: pools.maxMinorsBehind.clusterApi
        label: MachineDeployment and MachinePool lag
        description: How many minors a MachineDeployment or MachinePool may be behind its control plane.
        group: Pools
        type: int
        default: 3
      # No default: an empty list would turn the built-in gates off.
      - variable: versionGate.minors
        label: Gated minors
        description: Replaces the built-in gates. The entry * gates every minor, and the entry none gates no minor.
        group: ROSA version gates
        type: array[
      - variable: versionGate.allowAlwaysAcknowledge
        label: Allow AlwaysAcknowledge
        description: If off, each gated upgrade needs an Acknowledge of its own.
        group: ROSA version gates
        type: boolean
        default: true
      - variable: deletionGuard.controllers
        label: Controllers that may delete
        description: The accounts that may delete a protected object while they clean up. Kubernetes' garbage collector always may.
        group: Deletions
        type: array[
        default:
          - system:serviceaccount:capi-system:capi-manager
          - system:serviceaccount:capa-system:capa-controller-manager
          - system:serviceaccount:hypershift:operator
      - variable: lookups.serviceAccount
        label: Policy server's account
        description: The account that the policy server runs as. The policy asks whether it may list a kind before it does, since a forbidden list never returns.
        group: Lookups
        type: string
        default: system:serviceaccount:kubewarden:policy-server
  kubewarden/resources: AWSMachine, AWSMachinePool, AWSMachineTemplate, AWSManagedControlPlane, AWSManagedMachinePool, AzureASOManagedControlPlane, AzureManagedControlPlane, Cluster, GCPManagedControlPlane, HostedCluster, K0sControlPlane, K0smotronControlPlane, KThreesControlPlane, KamajiControlPlane, KubeadmConfigTemplate, KubeadmControlPlane, MachineDeployment, MachinePool, Namespace, NodePool, NutanixCluster, RKE2ControlPlane, ROSAControlPlane, ROSAMachinePool, TalosControlPlane
  kubewarden/rules: |
    - apiGroups:
      - ''
      apiVersions:
      - v1
      resources:
      - namespaces
      operations:
      - DELETE
    - apiGroups:
      - bootstrap.cluster.x-k8s.io
      apiVersions:
      - v1beta1
      - v1beta2
      resources:
      - kubeadmconfigtemplates
      operations:
      - CREATE
      - UPDATE
    - apiGroups:
      - cluster.x-k8s.io
      apiVersions:
      - v1beta1
      - v1beta2
      resources:
      - clusters
      - machinedeployments
      - machinepools
      operations:
      - CREATE
      - DELETE
      - UPDATE
    - apiGroups:
      - controlplane.cluster.x-k8s.io
      apiVersions:
      - v1alpha1
      - v1alpha2
      resources:
      - kamajicontrolplanes
      operations:
      - CREATE
      - DELETE
      - UPDATE
    - apiGroups:
      - controlplane.cluster.x-k8s.io
      apiVersions:
      - v1alpha3
      resources:
      - taloscontrolplanes
      operations:
      - CREATE
      - DELETE
      - UPDATE
    - apiGroups:
      - controlplane.cluster.x-k8s.io
      apiVersions:
      - v1beta2
      resources:
      - awsmanagedcontrolplanes
      - rosacontrolplanes
      operations:
      - CREATE
      - DELETE
      - UPDATE
    - apiGroups:
      - controlplane.cluster.x-k8s.io
      apiVersions:
      - v1beta1
      - v1beta2
      resources:
      - k0scontrolplanes
      - k0smotroncontrolplanes
      - kthreescontrolplanes
      - kubeadmcontrolplanes
      - rke2controlplanes
      operations:
      - CREATE
      - DELETE
      - UPDATE
    - apiGroups:
      - hypershift.openshift.io
      apiVersions:
      - v1beta1
      resources:
      - hostedclusters
      - nodepools
      operations:
      - CREATE
      - DELETE
      - UPDATE
    - apiGroups:
      - infrastructure.cluster.x-k8s.io
      apiVersions:
      - v1beta1
      resources:
      - azuremanagedcontrolplanes
      - gcpmanagedcontrolplanes
      operations:
      - CREATE
      - DELETE
      - UPDATE
    - apiGroups:
      - infrastructure.cluster.x-k8s.io
      apiVersions:
      - v1beta1
      resources:
      - nutanixclusters
      operations:
      - CREATE
      - UPDATE
    - apiGroups:
      - infrastructure.cluster.x-k8s.io
      apiVersions:
      - v1alpha1
      - v1beta1
      resources:
      - azureasomanagedcontrolplanes
      operations:
      - CREATE
      - DELETE
      - UPDATE
    - apiGroups:
      - infrastructure.cluster.x-k8s.io
      apiVersions:
      - v1beta2
      resources:
      - awsmachinepools
      - awsmanagedmachinepools
      - rosamachinepools
      operations:
      - CREATE
      - DELETE
      - UPDATE
    - apiGroups:
      - infrastructure.cluster.x-k8s.io
      apiVersions:
      - v1beta2
      resources:
      - awsmachines
      - awsmachinetemplates
      operations:
      - CREATE
      - UPDATE
provider:
  name: cluster-lifecycle-policy
install: |
  Install the Helm chart. It grants the RBAC that the lookups need, and lets writes through while the policy server is down:
  ```console
  helm install cluster-lifecycle oci://registry.example.com/charts/cluster-lifecycle-policy \
    --namespace kubewarden --set 'platforms={hypershift}' --set settings.rules.all=warn
  ```
  The platforms are `hypershift`, `rosa`, `aws`, `nutanix`, `cluster-api` and `eks`. With `rules.all=warn` no rule denies yet; take it out once the warnings are dealt with.

  Without Helm, apply your platform's manifest from the release, such as `hypershift.yaml`. A policy made from the module's metadata alone fails closed, has no RBAC, and is not audited unless the cluster serves every kind.
