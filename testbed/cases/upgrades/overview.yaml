# Upgrades on every control plane, node images and removed flags.
rules: [upgrade-path, upgrade-risk, node-image, removed-flag]
anchors:
  - &meta {name: web-control-plane, namespace: clusters, labels: {cluster.x-k8s.io/cluster-name: web}}
  - &talos {apiVersion: controlplane.cluster.x-k8s.io/v1alpha3, kind: TalosControlPlane, metadata: *meta, spec: {version: v1.33.1}, status: {version: v1.33.1}}
  - &rke2 {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: RKE2ControlPlane, metadata: *meta, spec: {version: v1.33.1+rke2r1}, status: {version: v1.33.1+rke2r1}}
  - &k0smotron {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: K0smotronControlPlane, metadata: *meta, spec: {version: v1.33.1}, status: {version: v1.33.1-k0s.0}}
  - &kamaji {apiVersion: controlplane.cluster.x-k8s.io/v1alpha2, kind: KamajiControlPlane, metadata: *meta, spec: {version: 1.33.1}, status: {version: v1.33.1}}
  - &aks {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureManagedControlPlane, metadata: *meta, spec: {version: v1.33.1}, status: {version: v1.33.1}}
  - &on-talos {from: cluster-kubeadm, spec: {controlPlaneRef: {kind: TalosControlPlane}}}
  - &on-rke2 {from: cluster-kubeadm, spec: {controlPlaneRef: {kind: RKE2ControlPlane}}}
  - &talos-worker {from: machinedeployment, spec: {template: {spec: {bootstrap: {configRef: {kind: TalosConfigTemplate}}}}}}
  - &kubeadm [{from: cluster-kubeadm}, {from: kubeadmcontrolplane}]
  - &at-1-32 {from: machinedeployment, spec: {template: {spec: {version: v1.32.6}}}}
  - &to-1-33 {spec: {template: {spec: {version: v1.33.1}}}}
  - &node-group {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSManagedMachinePool, metadata: {name: data-pool-0, namespace: clusters}}
  - &pool-at-1-32 {from: machinepool, spec: {template: {spec: {version: v1.32.0}}}}
  - &cloud-flag {extraArgs: [{name: cloud-provider, value: external}]}
cases:
  # The control plane's own move
  - name: kubeadm may not skip a minor
    old: {from: kubeadmcontrolplane}
    change: {spec: {version: v1.35.1}}
    cluster: [{from: cluster-kubeadm}]
    expect: {deny: [upgrade-path], mentions: ["1.34"]}
  - name: nor may Talos, though its provider would roll it out
    old: *talos
    change: {spec: {version: v1.35.1}}
    cluster: [*on-talos]
    expect: {deny: [upgrade-path]}
  - name: RKE2 rises one minor, suffix and all
    old: *rke2
    change: {spec: {version: v1.34.1+rke2r1}}
    cluster: [*on-rke2]
    expect: {quiet: true}
  - name: EKS steps through the minors by itself
    old: {from: awsmanagedcontrolplane}
    change: {spec: {version: v1.35}}
    cluster: [{from: cluster-eks}]
    expect: {quiet: true}
  - name: what Azure does with a skipped minor is not known, so it only warns
    old: *aks
    change: {spec: {version: v1.35.1}}
    expect: {warn: [upgrade-risk]}
  - name: a fall of one minor only warns
    old: *talos
    change: {spec: {version: v1.32.9}}
    cluster: [*on-talos]
    expect: {warn: [upgrade-risk]}
  - name: but Kamaji gets stuck on it
    old: *kamaji
    change: {spec: {version: 1.32.9}}
    expect: {deny: [upgrade-path]}
  - name: a fall of two minors is denied
    old: {from: kubeadmcontrolplane}
    change: {spec: {version: v1.3.25}}
    cluster: [{from: cluster-kubeadm}]
    expect: {deny: [upgrade-path]}
  - name: a version that never ran may be taken back
    old: {<<: *talos, spec: {version: v1.35.1}}
    change: {spec: {version: v1.33.1}}
    cluster: [*on-talos]
    expect: {quiet: true}

  # Workers and their control plane
  - name: a worker may not be ahead of Talos
    old: *talos-worker
    change: {spec: {template: {spec: {version: v1.34.1}}}}
    cluster: [*on-talos, *talos]
    expect: {deny: [pool-version-skew]}
  - name: a Talos worker may lag, since kubeadm does not join it
    create: {from: machinedeployment, spec: {template: {spec: {version: v1.31.9, bootstrap: {configRef: {kind: TalosConfigTemplate}}}}}}
    cluster: [*on-talos, *talos]
    expect: {quiet: true}
  - name: RKE2 may not strand a worker
    old: *rke2
    change: {spec: {version: v1.34.1+rke2r1}}
    cluster: [*on-rke2, {from: machinedeployment, spec: {template: {spec: {version: v1.30.9+rke2r1, bootstrap: {configRef: {kind: RKE2ConfigTemplate}}}}}}]
    expect: {deny: [stranded-pool]}
  - name: k0smotron's suffix is no pre-release
    create: {from: machinedeployment, spec: {template: {spec: {version: v1.33.1+k0s.0, bootstrap: {configRef: {kind: K0sWorkerConfigTemplate}}}}}}
    cluster: [{from: cluster-kubeadm, spec: {controlPlaneRef: {kind: K0smotronControlPlane}}}, *k0smotron]
    expect: {quiet: true}
  - name: a control plane that cannot be read is said to be not checked
    old: *talos-worker
    change: {spec: {template: {spec: {version: v1.34.1}}}}
    cluster: [*on-talos, *talos]
    forbidden: [TalosControlPlane]
    expect: {warn: [pool-version-skew], mentions: [not checked]}
  - name: a worker that its bootstrap template exempts does not hold up the control plane
    old: {from: kubeadmcontrolplane}
    change: {spec: {version: v1.34.1}}
    cluster:
      - {from: cluster-kubeadm}
      - {from: machinedeployment, spec: {template: {spec: {version: v1.30.1}}}}
      - {from: kubeadmconfigtemplate, metadata: {annotations: {machineset.cluster.x-k8s.io/skip-preflight-checks: All}}}
    expect: {deny: []}

  # Images
  - name: workers that change minor and keep a pinned image earn a warning
    old: *at-1-32
    change: *to-1-33
    cluster: [{from: cluster-kubeadm}, {from: kubeadmcontrolplane}, {from: kubeadmconfigtemplate}, {from: awsmachinetemplate, spec: {template: {spec: {ami: {id: ami-0a1b2c3d4e5f60718}}}}}]
    expect: {warn: [node-image], mentions: [ami-0a1b2c3d4e5f60718]}
  - name: a new template with another opaque image is quiet
    old: *at-1-32
    change: {spec: {template: {spec: {version: v1.33.1, infrastructureRef: {name: web-md-1}}}}}
    cluster:
      - {from: cluster-kubeadm}
      - {from: kubeadmcontrolplane}
      - {from: kubeadmconfigtemplate}
      - {from: awsmachinetemplate, spec: {template: {spec: {ami: {id: ami-0a1b2c3d4e5f60718}}}}}
      - {from: awsmachinetemplate, metadata: {name: web-md-1}, spec: {template: {spec: {ami: {id: ami-0ffffffffffff0133}}}}}
    expect: {quiet: true}
  - name: an image that is looked up by version is quiet
    old: *at-1-32
    change: *to-1-33
    cluster: [{from: cluster-kubeadm}, {from: kubeadmcontrolplane}, {from: kubeadmconfigtemplate}, {from: awsmachinetemplate}]
    expect: {quiet: true}
  - name: Talos brings its own kubelet, so its image may stay
    old: {from: machinedeployment, spec: {template: {spec: {version: v1.32.6, bootstrap: {configRef: {kind: TalosConfigTemplate}}}}}}
    change: *to-1-33
    cluster: [*on-talos, *talos, {from: awsmachinetemplate, spec: {template: {spec: {ami: {id: ami-0a1b2c3d4e5f60718}}}}}]
    expect: {quiet: true}
  - name: an image that is named for another minor earns a warning
    create: {from: machinedeployment, spec: {template: {spec: {infrastructureRef: {kind: NutanixMachineTemplate}}}}}
    cluster:
      - {from: cluster-kubeadm}
      - {from: kubeadmcontrolplane}
      - {from: kubeadmconfigtemplate}
      - apiVersion: infrastructure.cluster.x-k8s.io/v1beta1
        kind: NutanixMachineTemplate
        metadata: {name: web-md-0, namespace: clusters}
        spec: {template: {spec: {image: {type: name, name: rocky-9-kube-v1.32.6.qcow2}}}}
    expect: {warn: [node-image], mentions: ["1.32"]}
  - name: an EKS node group of Amazon Linux 2, the default, cannot rise to 1.33
    old: *pool-at-1-32
    change: *to-1-33
    cluster: [{from: cluster-eks}, {from: awsmanagedcontrolplane}, {<<: *node-group, spec: {instanceType: m6i.large}}]
    expect: {deny: [node-image], mentions: [amiType]}
  - name: with a launch template, amiType does not choose the image
    old: *pool-at-1-32
    change: *to-1-33
    cluster: [{from: cluster-eks}, {from: awsmanagedcontrolplane}, {<<: *node-group, spec: {amiType: CUSTOM, awsLaunchTemplate: {instanceType: m6i.large}}}]
    expect: {deny: [node-image], mentions: [eksLookupType]}
  - name: under Flux that only warns, since the node group may be next in the same commit
    old: {<<: *pool-at-1-32, metadata: {labels: {kustomize.toolkit.fluxcd.io/name: clusters}}}
    change: *to-1-33
    cluster: [{from: cluster-eks}, {from: awsmanagedcontrolplane}, {<<: *node-group, spec: {amiType: CUSTOM, awsLaunchTemplate: {instanceType: m6i.large}}}]
    expect: {warn: [node-image]}
  - name: Amazon Linux 2023 rises
    old: *pool-at-1-32
    change: *to-1-33
    cluster: [{from: cluster-eks}, {from: awsmanagedcontrolplane}, {<<: *node-group, spec: {amiType: AL2023_x86_64_STANDARD}}]
    expect: {quiet: true}

  # Flags
  - name: an API server that keeps cloud-provider cannot rise to 1.33
    old: {from: kubeadmcontrolplane, spec: {version: v1.32.6, kubeadmConfigSpec: {clusterConfiguration: {apiServer: *cloud-flag}}}, status: {version: v1.32.6}}
    change: {spec: {version: v1.33.1}}
    cluster: [{from: cluster-kubeadm}]
    expect: {deny: [removed-flag], mentions: [cloud-provider]}
  - name: the controller manager still takes it
    old: {from: kubeadmcontrolplane, spec: {version: v1.32.6, kubeadmConfigSpec: {clusterConfiguration: {controllerManager: *cloud-flag}}}, status: {version: v1.32.6}}
    change: {spec: {version: v1.33.1}}
    cluster: [{from: cluster-kubeadm}]
    expect: {deny: []}
  - name: in v1beta1 the flags are a map, and a removed feature gate counts too
    create: {from: kubeadmcontrolplane-v1beta1, spec: {kubeadmConfigSpec: {clusterConfiguration: {scheduler: {extraArgs: {feature-gates: "AllBeta=false,CSIMigration=true"}}}}}}
    cluster: [{from: cluster-kubeadm-v1beta1}]
    expect: {deny: [removed-flag], mentions: [CSIMigration]}
  - name: a worker's kubelet flags are in its bootstrap template
    old: {from: machinedeployment}
    change: {spec: {template: {spec: {version: v1.34.1}}}}
    cluster:
      - {from: cluster-kubeadm}
      - {from: kubeadmcontrolplane, spec: {version: v1.34.1}}
      - {from: awsmachinetemplate}
      - {from: kubeadmconfigtemplate, spec: {template: {spec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: register-schedulable, value: "true"}]}}}}}}
    expect: {deny: [removed-flag], mentions: [register-schedulable]}
