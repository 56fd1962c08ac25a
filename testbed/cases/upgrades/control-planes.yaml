# Each row of the table of control planes: its own moves, and its workers.
rules: [upgrade-path, upgrade-risk, pool-version-skew, stranded-pool]
anchors:
  - &meta {name: web-control-plane, namespace: clusters, labels: {cluster.x-k8s.io/cluster-name: web}}
  - &skips-all {name: web-md-0, namespace: clusters, annotations: {machineset.cluster.x-k8s.io/skip-preflight-checks: All}}
  - &to-1-34 {spec: {template: {spec: {version: v1.34.1}}}}
  - &far-behind {from: machinedeployment, spec: {template: {spec: {version: v1.30.9}}}}
  - &kubeadm {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane, metadata: *meta, spec: {version: v1.33.1}, status: {version: v1.33.1}}
  - &on-kubeadm {from: cluster-kubeadm, spec: {controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KubeadmControlPlane}}}
  - &eks {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: AWSManagedControlPlane, metadata: *meta, spec: {version: v1.33.1}, status: {version: v1.33.1}}
  - &on-eks {from: cluster-kubeadm, spec: {controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: AWSManagedControlPlane}}}
  - &talos {apiVersion: controlplane.cluster.x-k8s.io/v1alpha3, kind: TalosControlPlane, metadata: *meta, spec: {version: v1.33.1}, status: {version: v1.33.1}}
  - &on-talos {from: cluster-kubeadm, spec: {controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: TalosControlPlane}}}
  - &rke2 {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: RKE2ControlPlane, metadata: *meta, spec: {version: v1.33.1+rke2r1}, status: {version: v1.33.1+rke2r1}}
  - &on-rke2 {from: cluster-kubeadm, spec: {controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: RKE2ControlPlane}}}
  - &k3s {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KThreesControlPlane, metadata: *meta, spec: {version: v1.33.1+k3s1}, status: {version: v1.33.1+k3s1}}
  - &on-k3s {from: cluster-kubeadm, spec: {controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KThreesControlPlane}}}
  - &k0s {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: K0sControlPlane, metadata: *meta, spec: {version: v1.33.1+k0s.0}, status: {version: v1.33.1+k0s.0}}
  - &on-k0s {from: cluster-kubeadm, spec: {controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: K0sControlPlane}}}
  - &k0smotron {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: K0smotronControlPlane, metadata: *meta, spec: {version: v1.33.1-k0s.0}, status: {version: v1.33.1-k0s.0}}
  - &on-k0smotron {from: cluster-kubeadm, spec: {controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: K0smotronControlPlane}}}
  - &kamaji {apiVersion: controlplane.cluster.x-k8s.io/v1alpha2, kind: KamajiControlPlane, metadata: *meta, spec: {version: 1.33.1}, status: {version: 1.33.1}}
  - &on-kamaji {from: cluster-kubeadm, spec: {controlPlaneRef: {apiGroup: controlplane.cluster.x-k8s.io, kind: KamajiControlPlane}}}
  - &aks {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureManagedControlPlane, metadata: *meta, spec: {version: v1.33.1}, status: {version: v1.33.1}}
  - &on-aks {from: cluster-kubeadm, spec: {controlPlaneRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureManagedControlPlane}}}
  - &aks-aso {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureASOManagedControlPlane, metadata: *meta, spec: {version: v1.33.1}, status: {version: v1.33.1}}
  - &on-aks-aso {from: cluster-kubeadm, spec: {controlPlaneRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: AzureASOManagedControlPlane}}}
  - &gke {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: GCPManagedControlPlane, metadata: *meta, spec: {version: 1.33.1-gke.100}, status: {version: 1.33.1-gke.100}}
  - &on-gke {from: cluster-kubeadm, spec: {controlPlaneRef: {apiGroup: infrastructure.cluster.x-k8s.io, kind: GCPManagedControlPlane}}}
cases:
  - name: kubeadm skips a minor
    old: *kubeadm
    change: {spec: {version: v1.35.0}}
    expect: {deny: [upgrade-path]}
  - name: kubeadm goes back one minor
    old: *kubeadm
    change: {spec: {version: v1.32.9}}
    expect: {warn: [upgrade-risk]}
  - name: kubeadm goes back two minors
    old: *kubeadm
    change: {spec: {version: v1.31.9}}
    expect: {deny: [upgrade-path]}
  - name: kubeadm may not strand a worker
    old: *kubeadm
    change: {spec: {version: v1.34.0}}
    cluster: [*far-behind]
    expect: {deny: [stranded-pool]}
  - name: a deployment may not be ahead of kubeadm
    old: {from: machinedeployment}
    change: *to-1-34
    cluster: [*on-kubeadm, *kubeadm]
    expect: {deny: [pool-version-skew]}
  - name: a pool that is ahead of kubeadm earns a warning
    old: {from: machinepool, spec: {clusterName: web, template: {spec: {infrastructureRef: {kind: OtherMachinePool}}}}}
    change: *to-1-34
    cluster: [*on-kubeadm, *kubeadm]
    expect: {warn: [pool-version-skew], mentions: [is ahead]}

  - name: eks skips a minor
    old: *eks
    change: {spec: {version: v1.35.0}}
    expect: {quiet: true}
  - name: eks goes back one minor
    old: *eks
    change: {spec: {version: v1.32.9}}
    expect: {deny: [upgrade-path]}
  - name: eks goes back two minors
    old: *eks
    change: {spec: {version: v1.31.9}}
    expect: {deny: [upgrade-path]}
  - name: eks may not strand a worker
    old: *eks
    change: {spec: {version: v1.34.0}}
    cluster: [*far-behind]
    expect: {deny: [stranded-pool]}
  - name: a deployment may not be ahead of eks
    old: {from: machinedeployment}
    change: *to-1-34
    cluster: [*on-eks, *eks]
    expect: {deny: [pool-version-skew]}
  - name: a pool that is ahead of eks earns a warning
    old: {from: machinepool, spec: {clusterName: web, template: {spec: {infrastructureRef: {kind: OtherMachinePool}}}}}
    change: *to-1-34
    cluster: [*on-eks, *eks]
    expect: {warn: [pool-version-skew], mentions: [is ahead]}

  - name: talos skips a minor
    old: *talos
    change: {spec: {version: v1.35.0}}
    expect: {deny: [upgrade-path]}
  - name: talos goes back one minor
    old: *talos
    change: {spec: {version: v1.32.9}}
    expect: {warn: [upgrade-risk]}
  - name: talos goes back two minors
    old: *talos
    change: {spec: {version: v1.31.9}}
    expect: {deny: [upgrade-path]}
  - name: talos may not strand a worker
    old: *talos
    change: {spec: {version: v1.34.0}}
    cluster: [*far-behind]
    expect: {deny: [stranded-pool]}
  - name: a deployment may not be ahead of talos
    old: {from: machinedeployment}
    change: *to-1-34
    cluster: [*on-talos, *talos]
    expect: {deny: [pool-version-skew]}
  - name: a pool that is ahead of talos earns a warning
    old: {from: machinepool, spec: {clusterName: web, template: {spec: {infrastructureRef: {kind: OtherMachinePool}}}}}
    change: *to-1-34
    cluster: [*on-talos, *talos]
    expect: {warn: [pool-version-skew], mentions: [is ahead]}

  - name: rke2 skips a minor
    old: *rke2
    change: {spec: {version: v1.35.0+rke2r1}}
    expect: {deny: [upgrade-path]}
  - name: rke2 goes back one minor
    old: *rke2
    change: {spec: {version: v1.32.9+rke2r1}}
    expect: {warn: [upgrade-risk]}
  - name: rke2 goes back two minors
    old: *rke2
    change: {spec: {version: v1.31.9+rke2r1}}
    expect: {deny: [upgrade-path]}
  - name: rke2 may not strand a worker
    old: *rke2
    change: {spec: {version: v1.34.0+rke2r1}}
    cluster: [*far-behind]
    expect: {deny: [stranded-pool]}
  - name: a deployment may not be ahead of rke2
    old: {from: machinedeployment}
    change: *to-1-34
    cluster: [*on-rke2, *rke2]
    expect: {deny: [pool-version-skew]}
  - name: a pool that is ahead of rke2 earns a warning
    old: {from: machinepool, spec: {clusterName: web, template: {spec: {infrastructureRef: {kind: OtherMachinePool}}}}}
    change: *to-1-34
    cluster: [*on-rke2, *rke2]
    expect: {warn: [pool-version-skew], mentions: [is ahead]}

  - name: k3s skips a minor
    old: *k3s
    change: {spec: {version: v1.35.0+k3s1}}
    expect: {deny: [upgrade-path]}
  - name: k3s goes back one minor
    old: *k3s
    change: {spec: {version: v1.32.9+k3s1}}
    expect: {warn: [upgrade-risk]}
  - name: k3s goes back two minors
    old: *k3s
    change: {spec: {version: v1.31.9+k3s1}}
    expect: {deny: [upgrade-path]}
  - name: k3s may not strand a worker
    old: *k3s
    change: {spec: {version: v1.34.0+k3s1}}
    cluster: [*far-behind]
    expect: {deny: [stranded-pool]}
  - name: a deployment may not be ahead of k3s
    old: {from: machinedeployment}
    change: *to-1-34
    cluster: [*on-k3s, *k3s]
    expect: {deny: [pool-version-skew]}
  - name: a pool that is ahead of k3s earns a warning
    old: {from: machinepool, spec: {clusterName: web, template: {spec: {infrastructureRef: {kind: OtherMachinePool}}}}}
    change: *to-1-34
    cluster: [*on-k3s, *k3s]
    expect: {warn: [pool-version-skew], mentions: [is ahead]}

  - name: k0s skips a minor
    old: *k0s
    change: {spec: {version: v1.35.0+k0s.0}}
    expect: {deny: [upgrade-path]}
  - name: k0s goes back one minor
    old: *k0s
    change: {spec: {version: v1.32.9+k0s.0}}
    expect: {warn: [upgrade-risk]}
  - name: k0s goes back two minors
    old: *k0s
    change: {spec: {version: v1.31.9+k0s.0}}
    expect: {warn: [upgrade-risk]}
  - name: k0s may not strand a worker
    old: *k0s
    change: {spec: {version: v1.34.0+k0s.0}}
    cluster: [*far-behind]
    expect: {deny: [stranded-pool]}
  - name: a deployment may not be ahead of k0s
    old: {from: machinedeployment}
    change: *to-1-34
    cluster: [*on-k0s, *k0s]
    expect: {deny: [pool-version-skew]}
  - name: a pool that is ahead of k0s earns a warning
    old: {from: machinepool, spec: {clusterName: web, template: {spec: {infrastructureRef: {kind: OtherMachinePool}}}}}
    change: *to-1-34
    cluster: [*on-k0s, *k0s]
    expect: {warn: [pool-version-skew], mentions: [is ahead]}

  - name: k0smotron skips a minor
    old: *k0smotron
    change: {spec: {version: v1.35.0-k0s.0}}
    expect: {deny: [upgrade-path]}
  - name: k0smotron goes back one minor
    old: *k0smotron
    change: {spec: {version: v1.32.9-k0s.0}}
    expect: {warn: [upgrade-risk]}
  - name: k0smotron goes back two minors
    old: *k0smotron
    change: {spec: {version: v1.31.9-k0s.0}}
    expect: {warn: [upgrade-risk]}
  - name: k0smotron may not strand a worker
    old: *k0smotron
    change: {spec: {version: v1.34.0-k0s.0}}
    cluster: [*far-behind]
    expect: {deny: [stranded-pool]}
  - name: a deployment may not be ahead of k0smotron
    old: {from: machinedeployment}
    change: *to-1-34
    cluster: [*on-k0smotron, *k0smotron]
    expect: {deny: [pool-version-skew]}
  - name: a pool that is ahead of k0smotron earns a warning
    old: {from: machinepool, spec: {clusterName: web, template: {spec: {infrastructureRef: {kind: OtherMachinePool}}}}}
    change: *to-1-34
    cluster: [*on-k0smotron, *k0smotron]
    expect: {warn: [pool-version-skew], mentions: [is ahead]}

  - name: kamaji skips a minor
    old: *kamaji
    change: {spec: {version: 1.35.0}}
    expect: {deny: [upgrade-path]}
  - name: kamaji goes back one minor
    old: *kamaji
    change: {spec: {version: 1.32.9}}
    expect: {deny: [upgrade-path]}
  - name: kamaji goes back two minors
    old: *kamaji
    change: {spec: {version: 1.31.9}}
    expect: {deny: [upgrade-path]}
  - name: kamaji may not strand a worker
    old: *kamaji
    change: {spec: {version: 1.34.0}}
    cluster: [*far-behind]
    expect: {deny: [stranded-pool]}
  - name: a deployment may not be ahead of kamaji
    old: {from: machinedeployment}
    change: *to-1-34
    cluster: [*on-kamaji, *kamaji]
    expect: {deny: [pool-version-skew]}
  - name: a pool that is ahead of kamaji earns a warning
    old: {from: machinepool, spec: {clusterName: web, template: {spec: {infrastructureRef: {kind: OtherMachinePool}}}}}
    change: *to-1-34
    cluster: [*on-kamaji, *kamaji]
    expect: {warn: [pool-version-skew], mentions: [is ahead]}

  - name: aks skips a minor
    old: *aks
    change: {spec: {version: v1.35.0}}
    expect: {warn: [upgrade-risk]}
  - name: aks goes back one minor
    old: *aks
    change: {spec: {version: v1.32.9}}
    expect: {deny: [upgrade-path]}
  - name: aks goes back two minors
    old: *aks
    change: {spec: {version: v1.31.9}}
    expect: {deny: [upgrade-path]}
  - name: aks may not strand a worker
    old: *aks
    change: {spec: {version: v1.34.0}}
    cluster: [*far-behind]
    expect: {deny: [stranded-pool]}
  - name: a deployment may not be ahead of aks
    old: {from: machinedeployment}
    change: *to-1-34
    cluster: [*on-aks, *aks]
    expect: {deny: [pool-version-skew]}
  - name: a pool that is ahead of aks earns a warning
    old: {from: machinepool, spec: {clusterName: web, template: {spec: {infrastructureRef: {kind: OtherMachinePool}}}}}
    change: *to-1-34
    cluster: [*on-aks, *aks]
    expect: {warn: [pool-version-skew], mentions: [is ahead]}

  - name: aks-aso skips a minor
    old: *aks-aso
    change: {spec: {version: v1.35.0}}
    expect: {warn: [upgrade-risk]}
  - name: aks-aso goes back one minor
    old: *aks-aso
    change: {spec: {version: v1.32.9}}
    expect: {warn: [upgrade-risk]}
  - name: aks-aso goes back two minors
    old: *aks-aso
    change: {spec: {version: v1.31.9}}
    expect: {warn: [upgrade-risk]}
  - name: aks-aso may not strand a worker
    old: *aks-aso
    change: {spec: {version: v1.34.0}}
    cluster: [*far-behind]
    expect: {deny: [stranded-pool]}
  - name: a deployment may not be ahead of aks-aso
    old: {from: machinedeployment}
    change: *to-1-34
    cluster: [*on-aks-aso, *aks-aso]
    expect: {deny: [pool-version-skew]}
  - name: a pool that is ahead of aks-aso earns a warning
    old: {from: machinepool, spec: {clusterName: web, template: {spec: {infrastructureRef: {kind: OtherMachinePool}}}}}
    change: *to-1-34
    cluster: [*on-aks-aso, *aks-aso]
    expect: {warn: [pool-version-skew], mentions: [is ahead]}

  - name: gke skips a minor
    old: *gke
    change: {spec: {version: 1.35.0-gke.100}}
    expect: {warn: [upgrade-risk]}
  - name: gke goes back one minor
    old: *gke
    change: {spec: {version: 1.32.9-gke.100}}
    expect: {warn: [upgrade-risk]}
  - name: gke goes back two minors
    old: *gke
    change: {spec: {version: 1.31.9-gke.100}}
    expect: {warn: [upgrade-risk]}
  - name: gke may not strand a worker
    old: *gke
    change: {spec: {version: 1.34.0-gke.100}}
    cluster: [*far-behind]
    expect: {deny: [stranded-pool]}
  - name: a deployment may not be ahead of gke
    old: {from: machinedeployment}
    change: *to-1-34
    cluster: [*on-gke, *gke]
    expect: {deny: [pool-version-skew]}
  - name: a pool that is ahead of gke earns a warning
    old: {from: machinepool, spec: {clusterName: web, template: {spec: {infrastructureRef: {kind: OtherMachinePool}}}}}
    change: *to-1-34
    cluster: [*on-gke, *gke]
    expect: {warn: [pool-version-skew], mentions: [is ahead]}

  # Where the version is
  - name: an unfinished upgrade cannot be sent a minor further
    old: {<<: *talos, spec: {version: v1.34.1}}
    change: {spec: {version: v1.35.0}}
    expect: {deny: [upgrade-path], mentions: [stay on 1.34]}
  - name: the oldest of status.versions is what runs
    old: {<<: *kubeadm, spec: {version: v1.34.1}, status: {versions: [{version: v1.34.1}, {version: v1.33.1}]}}
    change: {spec: {version: v1.35.0}}
    expect: {deny: [upgrade-path]}
  - name: a fall from a version that may never have run is not checked
    old: {<<: *talos, spec: {version: v1.43.1}, status: {replicas: 1}}
    change: {spec: {version: v1.33.1}}
    expect: {warn: [upgrade-path], mentions: [not checked]}
  - name: k3s v1beta1 reports no version, so its old spec runs
    old: {<<: *k3s, apiVersion: controlplane.cluster.x-k8s.io/v1beta1, status: {ready: true}}
    change: {spec: {version: v1.31.9+k3s1}}
    expect: {deny: [upgrade-path]}
  - name: k0smotron's webhook lets a skip through from an empty version
    old: {<<: *k0smotron, spec: {}}
    change: {spec: {version: v1.35.0}}
    expect: {warn: [upgrade-risk]}
  - name: Kamaji may go back a patch
    old: *kamaji
    change: {spec: {version: 1.33.0}}
    expect: {quiet: true}
  - name: AKS may not
    old: *aks
    change: {spec: {version: v1.33.0}}
    expect: {deny: [upgrade-path]}
  - name: nor may AKS change to below the version to which it upgraded itself
    old: {<<: *aks, status: {version: v1.33.1, autoUpgradeVersion: v1.34.2}}
    change: {spec: {version: v1.33.5}}
    expect: {deny: [upgrade-path], mentions: [1.34.2]}
  - name: it may rise one minor from there
    old: {<<: *aks, status: {version: v1.33.1, autoUpgradeVersion: v1.34.2}}
    change: {spec: {version: v1.35.0}}
    expect: {quiet: true}
  - name: and its pools may follow it there
    old: {from: machinepool, spec: {clusterName: web}}
    change: *to-1-34
    cluster: [*on-aks, {<<: *aks, status: {version: v1.33.1, autoUpgradeVersion: v1.34.2}}]
    expect: {quiet: true}
  - name: EKS may catch up in steps with an upgrade that it made by itself
    old: {<<: *eks, spec: {version: v1.31}}
    change: {spec: {version: v1.32}}
    expect: {quiet: true}
  - name: AKS with ASO may have its version in its ManagedCluster
    old: {<<: *aks-aso, spec: {resources: [{kind: ResourceGroup}, {kind: ManagedCluster, spec: {kubernetesVersion: 1.33.1}}]}}
    change: {spec: {resources: [{kind: ResourceGroup}, {kind: ManagedCluster, spec: {kubernetesVersion: 1.35.0}}]}}
    expect: {warn: [upgrade-risk], mentions: ["spec.resources[1].spec.kubernetesVersion"]}
  - name: GKE's older fields count
    old: {<<: *gke, spec: {controlPlaneVersion: v1.34.1}, status: {currentVersion: 1.33.1}}
    change: {spec: {controlPlaneVersion: v1.35.0}}
    expect: {warn: [upgrade-risk], mentions: [spec.controlPlaneVersion]}
  - name: the policy passes over a kind that has no row
    old: {from: machinedeployment}
    change: *to-1-34
    cluster: [{from: cluster-kubeadm, spec: {controlPlaneRef: {kind: OrchardControlPlane}}}]
    expect: {quiet: true}
  - name: a worker is told its control plane's own build
    old: {from: machinedeployment}
    change: *to-1-34
    cluster: [*on-rke2, {<<: *rke2, spec: {version: v1.33.1+rke2r3}}]
    expect: {deny: [pool-version-skew], mentions: [use v1.33.1+rke2r3]}
  - name: Helm writes Talos after its workers, so a worker that is ahead only warns
    old: {from: machinedeployment, metadata: {labels: {app.kubernetes.io/managed-by: Helm}}}
    change: *to-1-34
    cluster: [*on-talos, *talos]
    expect: {warn: [pool-version-skew], mentions: [Helm]}
  - name: RKE2 is found in v1beta1 where Cluster API has v1beta2
    old: {from: machinedeployment}
    change: *to-1-34
    unserved: [controlplane.cluster.x-k8s.io/v1beta2]
    cluster: [*on-rke2, {<<: *rke2, apiVersion: controlplane.cluster.x-k8s.io/v1beta1}]
    expect: {deny: [pool-version-skew]}

  # The annotation that skips the preflight checks
  - name: it counts on a template of the kind EKSConfigTemplate
    old: {from: machinedeployment, spec: {template: {spec: {bootstrap: {configRef: {kind: EKSConfigTemplate}}}}}}
    change: *to-1-34
    cluster: [*on-talos, *talos, {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: EKSConfigTemplate, metadata: *skips-all}]
    expect: {quiet: true}
  - name: and there it frees the control plane from a worker of EKSConfigTemplate
    old: *talos
    change: {spec: {version: v1.34.1}}
    cluster: [{from: machinedeployment, spec: {template: {spec: {version: v1.30.9, bootstrap: {configRef: {kind: EKSConfigTemplate}}}}}}, {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: EKSConfigTemplate, metadata: *skips-all}]
    expect: {quiet: true}
  - name: it counts on a template of the kind NodeadmConfigTemplate
    old: {from: machinedeployment, spec: {template: {spec: {bootstrap: {configRef: {kind: NodeadmConfigTemplate}}}}}}
    change: *to-1-34
    cluster: [*on-talos, *talos, {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: NodeadmConfigTemplate, metadata: *skips-all}]
    expect: {quiet: true}
  - name: and there it frees the control plane from a worker of NodeadmConfigTemplate
    old: *talos
    change: {spec: {version: v1.34.1}}
    cluster: [{from: machinedeployment, spec: {template: {spec: {version: v1.30.9, bootstrap: {configRef: {kind: NodeadmConfigTemplate}}}}}}, {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: NodeadmConfigTemplate, metadata: *skips-all}]
    expect: {quiet: true}
  - name: it counts on a template of the kind TalosConfigTemplate
    old: {from: machinedeployment, spec: {template: {spec: {bootstrap: {configRef: {kind: TalosConfigTemplate}}}}}}
    change: *to-1-34
    cluster: [*on-talos, *talos, {apiVersion: bootstrap.cluster.x-k8s.io/v1alpha3, kind: TalosConfigTemplate, metadata: *skips-all}]
    expect: {quiet: true}
  - name: and there it frees the control plane from a worker of TalosConfigTemplate
    old: *talos
    change: {spec: {version: v1.34.1}}
    cluster: [{from: machinedeployment, spec: {template: {spec: {version: v1.30.9, bootstrap: {configRef: {kind: TalosConfigTemplate}}}}}}, {apiVersion: bootstrap.cluster.x-k8s.io/v1alpha3, kind: TalosConfigTemplate, metadata: *skips-all}]
    expect: {quiet: true}
  - name: it counts on a template of the kind RKE2ConfigTemplate
    old: {from: machinedeployment, spec: {template: {spec: {bootstrap: {configRef: {kind: RKE2ConfigTemplate}}}}}}
    change: *to-1-34
    cluster: [*on-talos, *talos, {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: RKE2ConfigTemplate, metadata: *skips-all}]
    expect: {quiet: true}
  - name: and there it frees the control plane from a worker of RKE2ConfigTemplate
    old: *talos
    change: {spec: {version: v1.34.1}}
    cluster: [{from: machinedeployment, spec: {template: {spec: {version: v1.30.9, bootstrap: {configRef: {kind: RKE2ConfigTemplate}}}}}}, {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: RKE2ConfigTemplate, metadata: *skips-all}]
    expect: {quiet: true}
  - name: it counts on a template of the kind KThreesConfigTemplate
    old: {from: machinedeployment, spec: {template: {spec: {bootstrap: {configRef: {kind: KThreesConfigTemplate}}}}}}
    change: *to-1-34
    cluster: [*on-talos, *talos, {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KThreesConfigTemplate, metadata: *skips-all}]
    expect: {quiet: true}
  - name: and there it frees the control plane from a worker of KThreesConfigTemplate
    old: *talos
    change: {spec: {version: v1.34.1}}
    cluster: [{from: machinedeployment, spec: {template: {spec: {version: v1.30.9, bootstrap: {configRef: {kind: KThreesConfigTemplate}}}}}}, {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KThreesConfigTemplate, metadata: *skips-all}]
    expect: {quiet: true}
  - name: it counts on a template of the kind K0sWorkerConfigTemplate
    old: {from: machinedeployment, spec: {template: {spec: {bootstrap: {configRef: {kind: K0sWorkerConfigTemplate}}}}}}
    change: *to-1-34
    cluster: [*on-talos, *talos, {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: K0sWorkerConfigTemplate, metadata: *skips-all}]
    expect: {quiet: true}
  - name: and there it frees the control plane from a worker of K0sWorkerConfigTemplate
    old: *talos
    change: {spec: {version: v1.34.1}}
    cluster: [{from: machinedeployment, spec: {template: {spec: {version: v1.30.9, bootstrap: {configRef: {kind: K0sWorkerConfigTemplate}}}}}}, {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: K0sWorkerConfigTemplate, metadata: *skips-all}]
    expect: {quiet: true}
  - name: it frees a topology too
    old: {from: cluster-kubeadm, spec: {topology: {version: v1.33.1}}}
    change: {spec: {topology: {version: v1.34.1}}}
    cluster: [*far-behind, {from: kubeadmconfigtemplate, metadata: *skips-all}]
    expect: {quiet: true}
  - name: a template that cannot be read may have it, so the finding only warns
    settings: {onUnverified: deny}
    old: {from: machinedeployment, spec: {template: {spec: {bootstrap: {configRef: {kind: TalosConfigTemplate}}}}}}
    change: *to-1-34
    forbidden: [TalosConfigTemplate]
    cluster: [*on-talos, *talos]
    expect: {warn: [pool-version-skew], mentions: [is ahead, not checked]}
