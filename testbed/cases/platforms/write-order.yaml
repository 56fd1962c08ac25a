# A denial must never keep a tool from writing the object that would cure it.
rules: [pool-version-skew, stranded-pool, minimum-kubelet-version]

anchors:
  - &by-flux {labels: {kustomize.toolkit.fluxcd.io/name: clusters, kustomize.toolkit.fluxcd.io/namespace: flux-system}}
  - &by-helm {labels: {app.kubernetes.io/managed-by: Helm}}
  - &kubeadm [{from: cluster-kubeadm}, {from: kubeadmcontrolplane}]
  - &eks [{from: cluster-eks}, {from: awsmanagedcontrolplane}]
  - &to-1-34 {spec: {template: {spec: {version: v1.34.1}}}}
  - &v4-15 {release: {image: "quay.io/openshift-release-dev/ocp-release:4.15.11-multi"}}
  - &v4-18 {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}}
  - &v4-19 {release: {image: "quay.io/openshift-release-dev/ocp-release:4.19.2-multi"}}
  - &old-pool {from: nodepool, spec: *v4-15, status: {version: 4.15.11}}
  - &upgrading-pool {from: nodepool, spec: *v4-18, status: {version: 4.15.11}}
  - &old-worker {from: machinedeployment, spec: {template: {spec: {version: v1.30.1}}}}
  - &minimum {annotations: {cluster-lifecycle-policy/minimum-kubelet-version: 1.31.0}}

cases:
  # Flux writes workers before their control plane, and stops at the first refusal.
  - name: a worker that Flux raises just before its control plane only warns
    old: {from: machinedeployment, metadata: *by-flux}
    change: *to-1-34
    cluster: *kubeadm
    expect: {warn: [pool-version-skew]}
  - name: so does one that is new in that commit
    create: {from: machinedeployment, metadata: *by-flux, <<: *to-1-34}
    cluster: *kubeadm
    expect: {warn: [pool-version-skew]}
  - name: Helm writes a KubeadmControlPlane first, so a worker that is still ahead is denied
    old: {from: machinedeployment, metadata: *by-helm}
    change: *to-1-34
    cluster: *kubeadm
    expect: {deny: [pool-version-skew]}
  - name: an EKS node group may be two minors ahead, since that commit may raise EKS by any number
    old: {from: machinepool, metadata: *by-flux}
    change: {spec: {template: {spec: {version: v1.35.0}}}}
    cluster: *eks
    expect: {warn: [pool-version-skew]}
  - name: no commit can take a kubeadm control plane two minors on, so that worker is denied
    old: {from: machinedeployment, metadata: *by-flux}
    change: {spec: {template: {spec: {version: v1.35.0}}}}
    cluster: *kubeadm
    expect: {deny: [pool-version-skew]}
  - name: a worker that is too far behind is denied under Flux too
    create: {from: machinedeployment, metadata: *by-flux, spec: {template: {spec: {version: v1.29.1}}}}
    cluster: *kubeadm
    expect: {deny: [pool-version-skew]}
  - name: a worker that is raised by hand is denied
    old: {from: machinedeployment}
    change: *to-1-34
    cluster: *kubeadm
    expect: {deny: [pool-version-skew]}
  - name: the audit fails a worker that stayed ahead
    audit: {from: machinedeployment, metadata: *by-flux, <<: *to-1-34}
    cluster: *kubeadm
    expect: {deny: [pool-version-skew]}
  - name: Flux writes a HostedCluster first, so a NodePool that is ahead is denied
    old: {from: nodepool, metadata: *by-flux}
    change: {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.19.2-multi"}}}
    cluster: [{from: hostedcluster}]
    expect: {deny: [pool-version-skew]}

  # Under force, Flux deletes an object whose refusal has these words.
  - name: a quoted condition cannot make a denial read as an immutable field
    old:
      from: hostedcluster
      status:
        conditions: [{type: ClusterVersionUpgradeable, status: "False", reason: Held, message: the mode is immutable and so is this immutable field, lastTransitionTime: "2026-03-20T10:40:00Z"}]
    change: {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.19.2-multi"}}}
    expect: {deny: [cluster-upgradeable], hides: [is immutable, immutable field]}

  # More about workers
  - name: the warning says why it is no denial, whoever may waive
    settings: {skip: {users: [release-bot]}}
    old: {from: machinedeployment, metadata: *by-flux}
    change: *to-1-34
    cluster: *kubeadm
    expect: {warn: [pool-version-skew], mentions: [would stop Flux before it writes any KubeadmControlPlane]}
  - name: no commit lowers a running control plane, so a new worker on an older minor is denied
    create: {from: machinedeployment, metadata: *by-flux, spec: {template: {spec: {version: v1.32.4}}}}
    cluster: *kubeadm
    expect: {deny: [pool-version-skew]}
  - name: a commit may take back an upgrade that never ran, and bring back a worker with it
    create: {from: machinedeployment, metadata: *by-flux}
    cluster: [{from: cluster-kubeadm}, {from: kubeadmcontrolplane, spec: {version: v1.34.1}}]
    expect: {warn: [pool-version-skew]}
  - name: Flux writes a Cluster first, so a worker that is ahead of its topology is denied
    old: {from: machinedeployment, metadata: *by-flux}
    change: *to-1-34
    cluster: [{from: cluster-kubeadm, spec: {topology: {version: v1.33.1}}}, {from: kubeadmcontrolplane}]
    expect: {deny: [pool-version-skew]}
  - name: Helm creates a KubeadmControlPlane first too
    create: {from: machinedeployment, metadata: *by-helm, <<: *to-1-34}
    cluster: *kubeadm
    expect: {deny: [pool-version-skew]}
  - name: under onUnverified deny, Flux may still create a worker before its control plane
    settings: {onUnverified: deny}
    create: {from: machinedeployment, metadata: *by-flux}
    cluster: [{from: cluster-kubeadm}]
    expect: {warn: [pool-version-skew], mentions: [there is no KubeadmControlPlane]}
  - name: a person may not
    settings: {onUnverified: deny}
    create: {from: machinedeployment}
    cluster: [{from: cluster-kubeadm}]
    expect: {deny: [pool-version-skew]}
  - name: Flux writes a ROSAControlPlane first, so a pool that is ahead is denied
    old: {from: rosamachinepool, metadata: *by-flux}
    change: {spec: {version: 4.19.2}}
    cluster: [{from: rosacontrolplane}]
    expect: {deny: [pool-version-skew]}

  # Flux writes these clusters before their pools.
  - name: a HostedCluster that strands a pool only warns, so that Flux can go on to the pool
    old: {from: hostedcluster, metadata: *by-flux}
    change: {spec: *v4-19}
    cluster: [*old-pool]
    expect: {warn: [stranded-pool], mentions: [prod-workers, any NodePool]}
  - name: once the pool's upgrade is written, the cluster is denied until that has finished
    old: {from: hostedcluster, metadata: *by-flux}
    change: {spec: *v4-19}
    cluster: [*upgrading-pool]
    expect: {deny: [stranded-pool]}
  - name: a ROSAControlPlane that strands a pool only warns
    old: {from: rosacontrolplane, metadata: *by-flux, spec: {versionGate: AlwaysAcknowledge}}
    change: {spec: {version: 4.19.2}}
    cluster: [{from: rosamachinepool, spec: {version: 4.16.10}}]
    expect: {warn: [stranded-pool]}
  - name: so does one whose pool has no version yet, under onUnverified deny
    settings: {onUnverified: deny}
    old: {from: rosacontrolplane, metadata: *by-flux, spec: {versionGate: AlwaysAcknowledge}}
    change: {spec: {version: 4.19.2}}
    cluster: [{from: rosamachinepool, spec: {version: null}}]
    expect: {warn: [stranded-pool]}
  - name: so does a topology that strands a worker of someone else's
    old: {from: cluster-kubeadm, metadata: *by-flux, spec: {topology: {version: v1.33.1}}}
    change: {spec: {topology: {version: v1.34.1}}}
    cluster: [*old-worker]
    expect: {warn: [stranded-pool], mentions: [any MachineDeployment]}
  - name: Flux has written the workers before a KubeadmControlPlane, so that is denied
    old: {from: kubeadmcontrolplane, metadata: *by-flux}
    change: {spec: {version: v1.34.1}}
    cluster: [*old-worker]
    expect: {deny: [stranded-pool]}
  - name: a kubelet minimum above a pool only warns
    old: {from: hostedcluster, metadata: *by-flux}
    change: {metadata: *minimum}
    cluster: [*old-pool]
    expect: {warn: [minimum-kubelet-version]}
  - name: once the pool's upgrade is written, the minimum is denied until that has finished
    old: {from: hostedcluster, metadata: *by-flux}
    change: {metadata: *minimum}
    cluster: [*upgrading-pool]
    expect: {deny: [minimum-kubelet-version]}
  - name: no pool can cure a minimum above the cluster's own version
    old: {from: hostedcluster, metadata: *by-flux}
    change: {metadata: {annotations: {cluster-lifecycle-policy/minimum-kubelet-version: 1.32.0}}}
    expect: {deny: [minimum-kubelet-version]}

  # Helm goes on past a denied update, and stops at a denied create.
  - name: Helm's update of a cluster that strands a pool is denied
    old: {from: hostedcluster, metadata: *by-helm}
    change: {spec: *v4-19}
    cluster: [*old-pool]
    expect: {deny: [stranded-pool]}
  - name: its create of a cluster below a waiting pool only warns
    create: {from: hostedcluster, metadata: *by-helm}
    cluster: [{from: nodepool, spec: *v4-19, status: null}]
    expect: {warn: [stranded-pool], mentions: [would stop Helm]}

  # The operator supports 4.14 to 5.1, and the same commit may upgrade it.
  - name: Flux's dry run of a release that the operator lacks only warns
    dryRun: true
    create: &too-new {from: hostedcluster, metadata: *by-flux, spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:5.2.0-multi"}}}
    expect: {warn: [release-supported]}
  - name: its write comes after the operator's, and is denied
    create: *too-new
    expect: {deny: [release-supported]}
