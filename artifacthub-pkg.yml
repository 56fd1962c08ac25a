# Kubewarden Artifacthub Package config
#
# Use this config to submit the policy to https://artifacthub.io.
#
# This config can be saved to its default location with:
#   kwctl scaffold artifacthub > artifacthub-pkg.yml 
version: 0.1.0
name: cluster-lifecycle-policy
displayName: Cluster lifecycle
createdAt: 2026-12-31T07:47:35.345568467Z
description: Refuses versions, addresses and host settings that would leave a HyperShift, ROSA or Cluster API controller stuck
license: Apache-2.0
containersImages:
- name: policy
  image: registry.example.com/cluster-lifecycle-policy:v0.1.0
keywords:
- hypershift
- rosa
- cluster-api
- openshift
- nutanix
- aws
- upgrade
install: |
  The policy can be obtained using [kwctl](https://docs.kubewarden.io/howtos/install-kwctl):
  ```console
  kwctl pull registry.example.com/cluster-lifecycle-policy:v0.1.0
  ```
  Then, generate the policy manifest and tune it to your liking. For example:
  ```console
  kwctl scaffold manifest -t ClusterAdmissionPolicy registry://registry.example.com/cluster-lifecycle-policy:v0.1.0
  ```
provider:
  name: kubewarden
recommendations:
- url: https://artifacthub.io/packages/helm/kubewarden/kubewarden-controller
annotations:
  kubewarden/contextAwareResources: |
    - apiVersion: controlplane.cluster.x-k8s.io/v1beta2
      kind: ROSAControlPlane
    - apiVersion: hypershift.openshift.io/v1beta1
      kind: HostedCluster
    - apiVersion: hypershift.openshift.io/v1beta1
      kind: NodePool
    - apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
      kind: ROSAMachinePool
    - apiVersion: v1
      kind: ConfigMap
  kubewarden/mutation: 'false'
  kubewarden/questions-ui: |
    questions:
      - variable: rules
        label: Rule actions
        description: A rule ID, and deny, warn or ignore. Every rule denies by default, except pool-matches-cluster, which warns.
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
        description: While no user and no group is listed, anyone who may write an object may waive its rules.
        group: Waivers
        type: array[
        default: []
      - variable: skip.groups
        label: Groups that may waive
        description: While no user and no group is listed, anyone who may write an object may waive its rules.
        group: Waivers
        type: array[
        default: []
      - variable: skip.honorHyperShiftAnnotation
        label: Honour HyperShift's skip annotation
        description: Whether skip-release-image-validation on a HostedCluster skips the release rules for it and its pools.
        group: Waivers
        type: boolean
        default: true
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
      - variable: releases.operatorNamespace
        label: HyperShift operator's namespace
        description: Where the supported-versions ConfigMap is. Empty turns that lookup off.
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
      # No default: an empty list would turn the built-in gates off.
      - variable: versionGate.minors
        label: Gated minors
        description: Replaces the built-in gates. An asterisk gates every minor, and an empty list none.
        group: ROSA version gates
        type: array[
      - variable: versionGate.allowAlwaysAcknowledge
        label: Allow AlwaysAcknowledge
        description: If off, each gated upgrade needs an Acknowledge of its own.
        group: ROSA version gates
        type: boolean
        default: true
  kubewarden/resources: HostedCluster, NodePool, ROSAControlPlane, ROSAMachinePool, AWSMachine, AWSMachineTemplate, NutanixCluster, Cluster
  kubewarden/rules: |
    - apiGroups:
      - hypershift.openshift.io
      apiVersions:
      - v1beta1
      resources:
      - hostedclusters
      - nodepools
      operations:
      - CREATE
      - UPDATE
    - apiGroups:
      - controlplane.cluster.x-k8s.io
      apiVersions:
      - v1beta2
      resources:
      - rosacontrolplanes
      operations:
      - CREATE
      - UPDATE
    - apiGroups:
      - infrastructure.cluster.x-k8s.io
      apiVersions:
      - v1beta2
      resources:
      - rosamachinepools
      - awsmachines
      - awsmachinetemplates
      operations:
      - CREATE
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
      - cluster.x-k8s.io
      apiVersions:
      - v1beta1
      - v1beta2
      resources:
      - clusters
      operations:
      - CREATE
      - UPDATE
