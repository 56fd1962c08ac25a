# node-image. Unless a case says otherwise, its worker or control plane rises from 1.32 to 1.33.
rules: [node-image]
anchors:
  - &md-0 {name: web-md-0, namespace: clusters}
  - &pool-0 {name: data-pool-0, namespace: clusters}
  - &web {from: cluster-kubeadm}
  - &kubeadm {from: kubeadmcontrolplane}
  - &data {from: cluster-eks}
  - &eks {from: awsmanagedcontrolplane}
  - &worker {from: machinedeployment, spec: {template: {spec: {version: v1.32.6}}}}
  - &eks-worker {from: machinedeployment-eks, spec: {template: {spec: {version: v1.32.0, infrastructureRef: {name: web-md-0}}}}}
  - &pool {from: machinepool, spec: {template: {spec: {version: v1.32.0}}}}
  - &rise {spec: {template: {spec: {version: v1.33.1}}}}
  - &pinned {from: awsmachinetemplate, spec: {template: {spec: {ami: {id: ami-0a1b2c3d4e5f60718}}}}}
  - &node-group {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSManagedMachinePool, metadata: *pool-0}
  - &by-flux {labels: {kustomize.toolkit.fluxcd.io/name: clusters}}
cases:
  # Each kind of template
  - name: NutanixMachineTemplate keeps 5a1b
    old: {from: machinedeployment, spec: {template: {spec: {version: v1.32.6, infrastructureRef: {kind: NutanixMachineTemplate}}}}}
    change: *rise
    cluster: [*web, *kubeadm, {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: NutanixMachineTemplate, metadata: *md-0, spec: {template: {spec: {image: {type: uuid, uuid: 5a1b}}}}}]
    expect: {warn: [node-image], mentions: ["5a1b"]}
  - name: NutanixMachineTemplate keeps rocky
    old: {from: machinedeployment, spec: {template: {spec: {version: v1.32.6, infrastructureRef: {kind: NutanixMachineTemplate}}}}}
    change: *rise
    cluster: [*web, *kubeadm, {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: NutanixMachineTemplate, metadata: *md-0, spec: {template: {spec: {imageLookup: {format: "rocky-{{.BaseOS}}"}}}}}]
    expect: {warn: [node-image], mentions: ["rocky-"]}
  - name: VSphereMachineTemplate keeps golden
    old: {from: machinedeployment, spec: {template: {spec: {version: v1.32.6, infrastructureRef: {kind: VSphereMachineTemplate}}}}}
    change: *rise
    cluster: [*web, *kubeadm, {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: VSphereMachineTemplate, metadata: *md-0, spec: {template: {spec: {template: golden}}}}]
    expect: {warn: [node-image], mentions: ["golden"]}
  - name: OpenStackMachineTemplate keeps golden stable
    old: {from: machinedeployment, spec: {template: {spec: {version: v1.32.6, infrastructureRef: {kind: OpenStackMachineTemplate}}}}}
    change: *rise
    cluster: [*web, *kubeadm, {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: OpenStackMachineTemplate, metadata: *md-0, spec: {template: {spec: {image: {filter: {tags: [golden, stable]}}}}}}]
    expect: {warn: [node-image], mentions: ["golden stable"]}
  - name: AzureMachineTemplate keeps g golden 0.3.1
    old: {from: machinedeployment, spec: {template: {spec: {version: v1.32.6, infrastructureRef: {kind: AzureMachineTemplate}}}}}
    change: *rise
    cluster: [*web, *kubeadm, {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: AzureMachineTemplate, metadata: *md-0, spec: {template: {spec: {image: {computeGallery: {gallery: g, name: golden, version: 0.3.1}}}}}}]
    expect: {warn: [node-image], mentions: ["g golden 0.3.1"]}
  - name: GCPMachineTemplate keeps golden
    old: {from: machinedeployment, spec: {template: {spec: {version: v1.32.6, infrastructureRef: {kind: GCPMachineTemplate}}}}}
    change: *rise
    cluster: [*web, *kubeadm, {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: GCPMachineTemplate, metadata: *md-0, spec: {template: {spec: {image: golden, imageFamily: kube-1-20}}}}]
    expect: {warn: [node-image], mentions: ["golden,"]}
  - name: ProxmoxMachineTemplate keeps 9000
    old: {from: machinedeployment, spec: {template: {spec: {version: v1.32.6, infrastructureRef: {kind: ProxmoxMachineTemplate}}}}}
    change: *rise
    cluster: [*web, *kubeadm, {apiVersion: infrastructure.cluster.x-k8s.io/v1alpha2, kind: ProxmoxMachineTemplate, metadata: *md-0, spec: {template: {spec: {templateID: 9000, sourceNode: pve}}}}]
    expect: {warn: [node-image], mentions: ["9000"]}
  - name: Metal3MachineTemplate keeps golden.img
    old: {from: machinedeployment, spec: {template: {spec: {version: v1.32.6, infrastructureRef: {kind: Metal3MachineTemplate}}}}}
    change: *rise
    cluster: [*web, *kubeadm, {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: Metal3MachineTemplate, metadata: *md-0, spec: {template: {spec: {image: {url: "https://example.com/golden.img"}}}}}]
    expect: {warn: [node-image], mentions: ["golden.img"]}
  - name: HCloudMachineTemplate keeps golden
    old: {from: machinedeployment, spec: {template: {spec: {version: v1.32.6, infrastructureRef: {kind: HCloudMachineTemplate}}}}}
    change: *rise
    cluster: [*web, *kubeadm, {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: HCloudMachineTemplate, metadata: *md-0, spec: {template: {spec: {imageName: golden}}}}]
    expect: {warn: [node-image], mentions: ["golden"]}
  - name: HetznerBareMetalMachineTemplate keeps golden.tar
    old: {from: machinedeployment, spec: {template: {spec: {version: v1.32.6, infrastructureRef: {kind: HetznerBareMetalMachineTemplate}}}}}
    change: *rise
    cluster: [*web, *kubeadm, {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: HetznerBareMetalMachineTemplate, metadata: *md-0, spec: {template: {spec: {installImage: {image: {path: /root/golden.tar}}}}}}]
    expect: {warn: [node-image], mentions: ["golden.tar"]}
  - name: DockerMachineTemplate is named for 1.32
    old: {from: machinedeployment, spec: {template: {spec: {version: v1.32.6, infrastructureRef: {kind: DockerMachineTemplate}}}}}
    change: *rise
    cluster: [*web, *kubeadm, {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: DockerMachineTemplate, metadata: *md-0, spec: {template: {spec: {customImage: "kindest/node:v1.32.6"}}}}]
    expect: {warn: [node-image], mentions: ["named for 1.32"]}
  - name: DevMachineTemplate keeps golden
    old: {from: machinedeployment, spec: {template: {spec: {version: v1.32.6, infrastructureRef: {kind: DevMachineTemplate}}}}}
    change: *rise
    cluster: [*web, *kubeadm, {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: DevMachineTemplate, metadata: *md-0, spec: {template: {spec: {backend: {docker: {customImage: golden}}}}}}]
    expect: {warn: [node-image], mentions: ["golden"]}
  - name: vSphere's supervisor has another group and another field
    old: {from: machinedeployment, spec: {template: {spec: {version: v1.32.6, infrastructureRef: {apiGroup: vmware.infrastructure.cluster.x-k8s.io, kind: VSphereMachineTemplate}}}}}
    change: *rise
    cluster: [*web, *kubeadm, {apiVersion: vmware.infrastructure.cluster.x-k8s.io/v1beta2, kind: VSphereMachineTemplate, metadata: *md-0, spec: {template: {spec: {imageName: golden}}}}]
    expect: {warn: [node-image], mentions: ["golden"]}
  - name: an image that is named for the new minor may stay
    old: {from: machinedeployment, spec: {template: {spec: {version: v1.32.6, infrastructureRef: {kind: VSphereMachineTemplate}}}}}
    change: *rise
    cluster: [*web, *kubeadm, {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: VSphereMachineTemplate, metadata: *md-0, spec: {template: {spec: {template: ubuntu-2404-kube-v1.33.0}}}}]
    expect: {quiet: true}
  - name: so may one that has the new version in a shape of its own
    old: {from: machinedeployment, spec: {template: {spec: {version: v1.32.6, infrastructureRef: {kind: VSphereMachineTemplate}}}}}
    change: *rise
    cluster: [*web, *kubeadm, {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: VSphereMachineTemplate, metadata: *md-0, spec: {template: {spec: {template: flatcar-capi-v1.33.1}}}}]
    expect: {quiet: true}
  - name: a lookup format with the version in it is no pin
    old: *worker
    change: *rise
    cluster: [*web, *kubeadm, {from: awsmachinetemplate, spec: {template: {spec: {imageLookupFormat: "ours-{{.K8sVersion}}-*"}}}}]
    expect: {quiet: true}
  - name: a new template with the same image keeps it
    old: *worker
    change: {spec: {template: {spec: {version: v1.33.1, infrastructureRef: {name: web-md-1}}}}}
    cluster: [*web, *kubeadm, *pinned, {<<: *pinned, metadata: {name: web-md-1}}]
    expect: {warn: [node-image], mentions: ["ami-0a1b"]}
  - name: a patch upgrade is not judged
    old: {from: machinedeployment}
    change: {spec: {template: {spec: {version: v1.33.4}}}}
    cluster: [*web, *kubeadm, *pinned]
    expect: {quiet: true, lookups: 2}
  - name: a missing grant never denies
    settings: {onUnverified: deny}
    old: {from: machinedeployment, spec: {template: {spec: {version: v1.32.6, infrastructureRef: {kind: VSphereMachineTemplate}}}}}
    change: *rise
    forbidden: [VSphereMachineTemplate]
    cluster: [*web, *kubeadm]
    expect: {warn: [node-image], mentions: ["not checked"]}
  - name: and earns no warning unless a minor changes
    settings: {onUnverified: deny}
    create: {from: machinedeployment, spec: {template: {spec: {infrastructureRef: {kind: VSphereMachineTemplate}}}}}
    forbidden: [VSphereMachineTemplate]
    cluster: [*web, *kubeadm]
    expect: {quiet: true}

  # Whether the image supplies the kubelet
  - name: not if kubeadm installs packages
    old: *worker
    change: *rise
    cluster: [*web, *kubeadm, *pinned, {from: kubeadmconfigtemplate, spec: {template: {spec: {preKubeadmCommands: [apt-get install -y kubelet kubeadm]}}}}]
    expect: {quiet: true}
  - name: not with a Flatcar system extension
    old: *worker
    change: *rise
    cluster: [*web, *kubeadm, *pinned, {from: kubeadmconfigtemplate, spec: {template: {spec: {ignition: {containerLinuxConfig: {additionalConfig: "path: /etc/extensions/kubernetes.raw"}}}}}}]
    expect: {quiet: true}
  - name: but commands that only name kubeadm install nothing
    old: *worker
    change: *rise
    cluster: [*web, *kubeadm, *pinned, {from: kubeadmconfigtemplate, spec: {template: {spec: {preKubeadmCommands: [mkdir -p /etc/pre-kubeadm-commands, "echo before kubeadm call > /var/log/prekubeadm.log"]}}}}]
    expect: {warn: [node-image], mentions: ["ami-0a1b"]}
  - name: RKE2 is downloaded
    old: {from: machinedeployment, spec: {template: {spec: {version: v1.32.6, bootstrap: {configRef: {kind: RKE2ConfigTemplate}}}}}}
    change: *rise
    cluster: [*web, *kubeadm, *pinned, {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: RKE2ConfigTemplate, metadata: *md-0, spec: {template: {spec: {}}}}]
    expect: {quiet: true}
  - name: unless it is air-gapped
    old: {from: machinedeployment, spec: {template: {spec: {version: v1.32.6, bootstrap: {configRef: {kind: RKE2ConfigTemplate}}}}}}
    change: *rise
    cluster: [*web, *kubeadm, *pinned, {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: RKE2ConfigTemplate, metadata: *md-0, spec: {template: {spec: {agentConfig: {airGapped: true}}}}}]
    expect: {warn: [node-image], mentions: ["ami-0a1b"]}
  - name: as with k3s
    old: {from: machinedeployment, spec: {template: {spec: {version: v1.32.6, bootstrap: {configRef: {kind: KThreesConfigTemplate}}}}}}
    change: *rise
    cluster: [*web, *kubeadm, *pinned, {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KThreesConfigTemplate, metadata: *md-0, spec: {template: {spec: {agentConfig: {airGapped: true}}}}}]
    expect: {warn: [node-image], mentions: ["ami-0a1b"]}
  - name: and with k0s that is preinstalled
    old: {from: machinedeployment, spec: {template: {spec: {version: v1.32.6, bootstrap: {configRef: {kind: K0sWorkerConfigTemplate}}}}}}
    change: *rise
    cluster: [*web, *kubeadm, *pinned, {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: K0sWorkerConfigTemplate, metadata: *md-0, spec: {template: {spec: {preInstalledK0s: true}}}}]
    expect: {warn: [node-image], mentions: ["ami-0a1b"]}
  - name: a k0s config's own version beats the worker's
    old: {from: machinedeployment, spec: {template: {spec: {version: v1.32.6, bootstrap: {configRef: {kind: K0sWorkerConfigTemplate}}}}}}
    change: *rise
    cluster: [*web, *kubeadm, *pinned, {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: K0sWorkerConfigTemplate, metadata: *md-0, spec: {template: {spec: {version: v1.32.6+k0s.0}}}}]
    expect: {warn: [node-image], mentions: ["its own version"]}
  - name: so does its download
    old: {from: machinedeployment, spec: {template: {spec: {version: v1.32.6, bootstrap: {configRef: {kind: K0sWorkerConfigTemplate}}}}}}
    change: *rise
    cluster: [*web, *kubeadm, *pinned, {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: K0sWorkerConfigTemplate, metadata: *md-0, spec: {template: {spec: {downloadURL: "https://example.com/k0s"}}}}]
    expect: {warn: [node-image], mentions: ["downloadURL"]}
  - name: a pool has a RKE2Config in place of a template
    old: {from: machinepool, spec: {clusterName: web, template: {spec: {version: v1.32.0, bootstrap: {configRef: {kind: RKE2Config, name: web-md-0}}, infrastructureRef: {kind: AWSMachinePool, name: web-pool-0}}}}}
    change: *rise
    cluster: [*web, *kubeadm, {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: RKE2Config, metadata: *md-0, spec: {agentConfig: {airGapped: true}}}, {from: awsmachinepool, spec: {awsLaunchTemplate: {ami: {id: ami-0a1b}}}}]
    expect: {warn: [node-image], mentions: ["ami-0a1b"]}
  - name: a pool has a KThreesConfig in place of a template
    old: {from: machinepool, spec: {clusterName: web, template: {spec: {version: v1.32.0, bootstrap: {configRef: {kind: KThreesConfig, name: web-md-0}}, infrastructureRef: {kind: AWSMachinePool, name: web-pool-0}}}}}
    change: *rise
    cluster: [*web, *kubeadm, {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KThreesConfig, metadata: *md-0, spec: {agentConfig: {airGapped: true}}}, {from: awsmachinepool, spec: {awsLaunchTemplate: {ami: {id: ami-0a1b}}}}]
    expect: {warn: [node-image], mentions: ["ami-0a1b"]}
  - name: a pool has a K0sWorkerConfig in place of a template
    old: {from: machinepool, spec: {clusterName: web, template: {spec: {version: v1.32.0, bootstrap: {configRef: {kind: K0sWorkerConfig, name: web-md-0}}, infrastructureRef: {kind: AWSMachinePool, name: web-pool-0}}}}}
    change: *rise
    cluster: [*web, *kubeadm, {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: K0sWorkerConfig, metadata: *md-0, spec: {preInstalledK0s: true}}, {from: awsmachinepool, spec: {awsLaunchTemplate: {ami: {id: ami-0a1b}}}}]
    expect: {warn: [node-image], mentions: ["ami-0a1b"]}
  - name: a pool has a KubeadmConfig in place of a template
    old: {from: machinepool, spec: {clusterName: web, template: {spec: {version: v1.32.0, bootstrap: {configRef: {kind: KubeadmConfig, name: web-md-0}}, infrastructureRef: {kind: AWSMachinePool, name: web-pool-0}}}}}
    change: *rise
    cluster: [*web, *kubeadm, {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfig, metadata: *md-0, spec: {}}, {from: awsmachinepool, spec: {awsLaunchTemplate: {ami: {id: ami-0a1b}}}}]
    expect: {warn: [node-image], mentions: ["ami-0a1b"]}

  # Control planes
  - name: kubeadm needs a new image
    old: {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane, metadata: {name: web, namespace: clusters, labels: {cluster.x-k8s.io/cluster-name: web}}, spec: {version: v1.32.6, machineTemplate: {spec: {infrastructureRef: {kind: AWSMachineTemplate, name: web-md-0}}}}}
    change: {spec: {version: v1.33.1}}
    cluster: [*pinned]
    expect: {warn: [node-image], mentions: ["ami-0a1b"]}
  - name: kubeadm in v1beta1 needs a new image
    old: {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KubeadmControlPlane, metadata: {name: web, namespace: clusters, labels: {cluster.x-k8s.io/cluster-name: web}}, spec: {version: v1.32.6, machineTemplate: {infrastructureRef: {kind: AWSMachineTemplate, name: web-md-0}}}}
    change: {spec: {version: v1.33.1}}
    cluster: [*pinned]
    expect: {warn: [node-image], mentions: ["ami-0a1b"]}
  - name: air-gapped RKE2 needs a new image
    old: {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: RKE2ControlPlane, metadata: {name: web, namespace: clusters, labels: {cluster.x-k8s.io/cluster-name: web}}, spec: {version: v1.32.6, infrastructureRef: {kind: AWSMachineTemplate, name: web-md-0}, agentConfig: {airGapped: true}}}
    change: {spec: {version: v1.33.1}}
    cluster: [*pinned]
    expect: {warn: [node-image], mentions: ["ami-0a1b"]}
  - name: air-gapped k3s needs a new image
    old: {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KThreesControlPlane, metadata: {name: web, namespace: clusters, labels: {cluster.x-k8s.io/cluster-name: web}}, spec: {version: v1.32.6, infrastructureTemplate: {kind: AWSMachineTemplate, name: web-md-0}, kthreesConfigSpec: {agentConfig: {airGapped: true}}}}
    change: {spec: {version: v1.33.1}}
    cluster: [*pinned]
    expect: {warn: [node-image], mentions: ["ami-0a1b"]}
  - name: preinstalled k0s needs a new image
    old: {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: K0sControlPlane, metadata: {name: web, namespace: clusters, labels: {cluster.x-k8s.io/cluster-name: web}}, spec: {version: v1.32.6, machineTemplate: {infrastructureRef: {kind: AWSMachineTemplate, name: web-md-0}}, k0sConfigSpec: {preInstalledK0s: true}}}
    change: {spec: {version: v1.33.1}}
    cluster: [*pinned]
    expect: {warn: [node-image], mentions: ["ami-0a1b"]}
  - name: Talos may keep its image
    old: {apiVersion: controlplane.cluster.x-k8s.io/v1alpha3, kind: TalosControlPlane, metadata: {name: web, namespace: clusters, labels: {cluster.x-k8s.io/cluster-name: web}}, spec: {version: v1.32.6, infrastructureTemplate: {kind: AWSMachineTemplate, name: web-md-0}}}
    change: {spec: {version: v1.33.1}}
    cluster: [*pinned]
    expect: {quiet: true}

  # EKS
  - name: a deployment that looks up AL2 is denied
    old: *eks-worker
    change: *rise
    cluster: [*data, *eks, {from: awsmachinetemplate}]
    expect: {deny: [node-image], mentions: [eksLookupType]}
  - name: so is the lookup for GPUs
    old: *eks-worker
    change: *rise
    cluster: [*data, *eks, {from: awsmachinetemplate, spec: {template: {spec: {ami: {eksLookupType: AmazonLinuxGPU}}}}}]
    expect: {deny: [node-image], mentions: [eksLookupType]}
  - name: a dry run only warns
    dryRun: true
    old: *eks-worker
    change: *rise
    cluster: [*data, *eks, {from: awsmachinetemplate}]
    expect: {warn: [node-image]}
  - name: a worker that had the fault may take another template
    old: {from: machinedeployment-eks, spec: {template: {spec: {infrastructureRef: {name: web-md-0}}}}}
    change: {spec: {template: {spec: {infrastructureRef: {name: web-md-1}}}}}
    cluster: [*data, *eks, {from: awsmachinetemplate}, {from: awsmachinetemplate, metadata: {name: web-md-1}}]
    expect: {quiet: true}
  - name: the control plane's lookup counts, and bootstrap.sh may fail on what it finds
    old: *eks-worker
    change: *rise
    cluster: [*data, {from: awsmanagedcontrolplane, spec: {imageLookupOrg: "123456789012"}}, {from: awsmachinetemplate}]
    expect: {warn: [node-image], mentions: ["custom image"]}
  - name: bootstrap.sh does not run on AL2023
    create: *eks-worker
    cluster: [*data, *eks, {from: awsmachinetemplate, spec: {template: {spec: {ami: {eksLookupType: AmazonLinux2023}}}}}]
    expect: {warn: [node-image], mentions: ["bootstrap.sh"]}
  - name: unless the command is replaced
    create: *eks-worker
    cluster: [*data, *eks, {from: awsmachinetemplate, spec: {template: {spec: {ami: {eksLookupType: AmazonLinux2023}}}}}, {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: EKSConfigTemplate, metadata: {name: data-md-0, namespace: clusters}, spec: {template: {spec: {boostrapCommandOverride: /opt/join}}}}]
    expect: {quiet: true}
  - name: nodeadm with AL2 earns a warning
    create: {from: machinedeployment-eks, spec: {template: {spec: {version: v1.32.0, bootstrap: {configRef: {kind: NodeadmConfigTemplate}}, infrastructureRef: {name: web-md-0}}}}}
    cluster: [*data, *eks, {from: awsmachinetemplate}]
    expect: {warn: [node-image], mentions: ["nodeadm"]}
  - name: nodeadm with AL2023 rises
    old: {from: machinedeployment-eks, spec: {template: {spec: {version: v1.32.0, bootstrap: {configRef: {kind: NodeadmConfigTemplate}}, infrastructureRef: {name: web-md-0}}}}}
    change: *rise
    cluster: [*data, *eks, {from: awsmachinetemplate, spec: {template: {spec: {ami: {eksLookupType: AmazonLinux2023}}}}}]
    expect: {quiet: true}
  - name: a node group of AL2023 with the config of EKS
    old: {from: machinepool, spec: {template: {spec: {version: v1.32.0, bootstrap: {configRef: {kind: EKSConfig, name: a}}}}}}
    change: *rise
    cluster: [*data, *eks, {<<: *node-group, spec: {amiType: CUSTOM, awsLaunchTemplate: {ami: {eksLookupType: AmazonLinux2023}}}}]
    expect: {warn: [node-image], mentions: ["bootstrap.sh"]}
  - name: a node group of AL2023 with the config of Nodeadm
    old: {from: machinepool, spec: {template: {spec: {version: v1.32.0, bootstrap: {configRef: {kind: NodeadmConfig, name: a}}}}}}
    change: *rise
    cluster: [*data, *eks, {<<: *node-group, spec: {amiType: CUSTOM, awsLaunchTemplate: {ami: {eksLookupType: AmazonLinux2023}}}}]
    expect: {quiet: true}
  - name: amiType cannot change, so Flux is denied too
    old: {<<: *pool, metadata: *by-flux}
    change: *rise
    cluster: [*data, *eks, {<<: *node-group, spec: {amiType: AL2_ARM_64}}]
    expect: {deny: [node-image], mentions: [amiType]}
  - name: a new AL2 group of 1.32 on a cluster of 1.33 earns a warning
    create: *pool
    cluster: [*data, *eks, {<<: *node-group, spec: {}}]
    expect: {warn: [node-image], mentions: ["if it is new"]}
  - name: one that exists is fine
    audit: *pool
    cluster: [*data, *eks, {<<: *node-group, spec: {}}]
    expect: {quiet: true}
  - name: a new group with a launch template needs the type CUSTOM
    create: {from: machinepool}
    cluster: [*data, *eks, {<<: *node-group, spec: {amiType: AL2023_x86_64_STANDARD, awsLaunchTemplate: {ami: {eksLookupType: AmazonLinux2023}}}}]
    expect: {warn: [node-image], mentions: ["CUSTOM"]}
  - name: amiVersion is left behind
    old: *pool
    change: *rise
    cluster: [*data, *eks, {<<: *node-group, spec: {amiType: AL2023_x86_64_STANDARD, amiVersion: 1.32.9-20251209}}]
    expect: {warn: [node-image], mentions: ["1.32.9-20251209"]}
  - name: Bottlerocket's version is its own
    old: *pool
    change: *rise
    cluster: [*data, *eks, {<<: *node-group, spec: {amiType: BOTTLEROCKET_x86_64, amiVersion: 1.42.0-51215786}}]
    expect: {quiet: true}
  - name: a node group that comes after its MachinePool is denied
    create: {<<: *node-group, spec: {}}
    cluster: [*data, *eks, {from: machinepool}]
    expect: {deny: [node-image], mentions: [spec.amiType]}
    remedies: [{spec: {amiType: AL2023_x86_64_STANDARD}}]
  - name: an AWSMachinePool may not go back to AL2
    old: {from: awsmachinepool, spec: {awsLaunchTemplate: {ami: {eksLookupType: AmazonLinux2023}}}}
    change: {spec: {awsLaunchTemplate: {ami: null}}}
    cluster: [*data, *eks, {from: machinepool, spec: {template: {spec: {infrastructureRef: {kind: AWSMachinePool, name: web-pool-0}}}}}]
    expect: {deny: [node-image], mentions: [eksLookupType]}
  - name: one that has the fault can be resized
    old: {from: awsmachinepool}
    change: {spec: {maxSize: 9}}
    cluster: [*data, *eks, {from: machinepool, spec: {template: {spec: {infrastructureRef: {kind: AWSMachinePool, name: web-pool-0}}}}}]
    expect: {quiet: true, lookups: 0}
  - name: kube-proxy may be three minors behind
    create: {from: awsmanagedcontrolplane, spec: {addons: [{name: coredns, version: v1.11.4-eksbuild.2}, {name: kube-proxy, version: v1.30.0-eksbuild.2}]}}
    expect: {quiet: true}
  - name: but not four
    old: {from: awsmanagedcontrolplane, spec: {addons: [{name: coredns, version: v1.11.4-eksbuild.2}, {name: kube-proxy, version: v1.30.0-eksbuild.2}]}}
    change: {spec: {version: v1.34}}
    expect: {warn: [node-image], mentions: ["spec.addons[1].version"]}
  - name: nor ahead
    create: {from: awsmanagedcontrolplane, spec: {addons: [{name: coredns, version: v1.11.4-eksbuild.2}, {name: kube-proxy, version: v1.34.0-eksbuild.2}]}}
    expect: {warn: [node-image], mentions: ["ahead"]}

  # The topology variables of Nutanix's runtime extensions
  - name: the control plane's image is left behind
    old: {from: cluster, spec: {topology: {variables: [{name: clusterConfig, value: {controlPlane: {nutanix: {machineDetails: {image: {name: nkp-rocky-9.6-release-1.33.1-20251126}}}}}}]}}}
    change: {spec: {topology: {version: v1.34.1}}}
    expect: {warn: [node-image], mentions: ["value.controlPlane.nutanix", "named for 1.33"]}
  - name: so is the workers'
    old: {from: cluster, spec: {topology: {variables: [{name: workerConfig, value: {nutanix: {machineDetails: {image: {uuid: 5a1b}}}}}]}}}
    change: {spec: {topology: {version: v1.34.1}}}
    expect: {warn: [node-image], mentions: ["5a1b"]}
  - name: a deployment's override counts in its place
    old: {from: cluster, spec: {topology: {variables: [{name: workerConfig, value: {nutanix: {machineDetails: {image: {uuid: 5a1b}}}}}], workers: {machineDeployments: [{name: a, variables: {overrides: [{name: workerConfig, value: {nutanix: {machineDetails: {imageLookup: {format: "nkp-{{.K8sVersion}}-*"}}}}}]}}]}}}}
    change: {spec: {topology: {version: v1.34.1}}}
    expect: {quiet: true}
  - name: and may be left behind too
    old: {from: cluster, spec: {topology: {workers: {machineDeployments: [{name: a, variables: {overrides: [{name: workerConfig, value: {nutanix: {machineDetails: {image: {name: golden}}}}}]}}]}}}}
    change: {spec: {topology: {version: v1.34.1}}}
    expect: {warn: [node-image], mentions: ["machineDeployments[0].variables.overrides[0]"]}
