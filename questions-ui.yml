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
