# removed-flag. The control plane and the workers are at 1.33.1 unless a case says otherwise.
rules: [removed-flag]
anchors:
  - &web {from: cluster-kubeadm}
  - &at-1-34 {from: kubeadmcontrolplane, spec: {version: v1.34.1}}
  - &to-1-34 {spec: {template: {spec: {version: v1.34.1}}}}
  - &worker-at-1-34 {from: machinedeployment, <<: *to-1-34}
  - &kubelet-flag {nodeRegistration: {kubeletExtraArgs: [{name: cloud-config, value: /etc/cloud.conf}]}}
  - &with-flag {spec: {template: {spec: {joinConfiguration: *kubelet-flag}}}}
  - &template {from: kubeadmconfigtemplate, <<: *with-flag}
  - &by-flux {labels: {kustomize.toolkit.fluxcd.io/name: clusters}}
cases:
  - name: a flag may not be added
    old: {from: kubeadmcontrolplane}
    change: {spec: {kubeadmConfigSpec: {clusterConfiguration: {apiServer: {extraArgs: [{name: cloud-provider, value: "external"}]}}}}}
    expect: {deny: [removed-flag], mentions: ["apiServer.extraArgs[0]", "--cloud-provider"]}
  - name: an underscore and an empty value do not save it
    create: {from: kubeadmcontrolplane, spec: {kubeadmConfigSpec: {clusterConfiguration: {apiServer: {extraArgs: [{name: cloud_provider, value: ""}]}}}}}
    expect: {deny: [removed-flag], mentions: ["--cloud-provider"]}
  - name: one that is stored does not hold up a patch
    old: {from: kubeadmcontrolplane, spec: {kubeadmConfigSpec: {clusterConfiguration: {apiServer: {extraArgs: [{name: cloud-provider, value: "external"}]}}}}}
    change: {spec: {version: v1.33.4}}
    expect: {quiet: true}
  - name: nor another flag
    old: {from: kubeadmcontrolplane, spec: {kubeadmConfigSpec: {clusterConfiguration: {apiServer: {extraArgs: [{name: cloud-provider, value: "external"}]}}}}}
    change: {spec: {kubeadmConfigSpec: {clusterConfiguration: {apiServer: {extraArgs: [{name: v, value: "2"}]}}}}}
    expect: {quiet: true}
  - name: but it holds up the next minor
    old: {from: kubeadmcontrolplane, spec: {kubeadmConfigSpec: {clusterConfiguration: {apiServer: {extraArgs: [{name: cloud-provider, value: "external"}]}}}}}
    change: {spec: {version: v1.34.1}}
    expect: {deny: [removed-flag], mentions: ["refused from 1.33"]}
    remedies: [{spec: {kubeadmConfigSpec: null}}]
  - name: what a topology owns only warns
    create: {from: kubeadmcontrolplane, metadata: {labels: {topology.cluster.x-k8s.io/owned: ""}}, spec: {kubeadmConfigSpec: {clusterConfiguration: {apiServer: {extraArgs: [{name: cloud-provider, value: "external"}]}}}}}
    expect: {warn: [removed-flag]}
  - name: a gate that is still there passes
    create: {from: kubeadmcontrolplane, spec: {kubeadmConfigSpec: {clusterConfiguration: {apiServer: {extraArgs: [{name: feature-gates, value: "ElasticIndexedJob=true"}]}}}}}
    expect: {quiet: true}
  - name: until the minor that removes it
    old: {from: kubeadmcontrolplane, spec: {kubeadmConfigSpec: {clusterConfiguration: {controllerManager: {extraArgs: [{name: feature-gates, value: "A=true, ElasticIndexedJob=true"}]}}}}}
    change: {spec: {version: v1.34.1}}
    expect: {deny: [removed-flag], mentions: ["ElasticIndexedJob"]}
  - name: a finished gate may not be turned off
    old: {from: kubeadmcontrolplane, spec: {kubeadmConfigSpec: {clusterConfiguration: {apiServer: {extraArgs: [{name: feature-gates, value: "SidecarContainers=false"}]}}}}}
    change: {spec: {version: v1.34.1}}
    expect: {deny: [removed-flag], mentions: ["SidecarContainers=false"]}
  - name: kubeadm's own gates are another list
    create: {from: kubeadmcontrolplane, spec: {kubeadmConfigSpec: {clusterConfiguration: {featureGates: {CSIMigration: true}}}}}
    expect: {quiet: true}
  - name: a gate of the kubelet only warns
    create: {from: kubeadmcontrolplane, spec: {kubeadmConfigSpec: {joinConfiguration: {nodeRegistration: {kubeletExtraArgs: [{name: feature-gates, value: CSIMigration=true}]}}}}}
    expect: {warn: [removed-flag]}
  - name: the control plane's kubelet counts
    old: {from: kubeadmcontrolplane, spec: {kubeadmConfigSpec: {joinConfiguration: *kubelet-flag}}}
    change: {spec: {version: v1.34.1}}
    expect: {deny: [removed-flag], mentions: ["joinConfiguration"]}
  - name: an upgrade does not read initConfiguration
    old: {from: kubeadmcontrolplane, spec: {kubeadmConfigSpec: {initConfiguration: *kubelet-flag}}}
    change: {spec: {version: v1.34.1}}
    expect: {quiet: true}
  - name: a new cluster does
    create: {from: kubeadmcontrolplane, spec: {version: v1.34.1, kubeadmConfigSpec: {initConfiguration: *kubelet-flag}}}
    expect: {deny: [removed-flag], mentions: ["initConfiguration"]}

  # Workers
  - name: a worker's template is read only for joinConfiguration
    old: {from: machinedeployment}
    change: *to-1-34
    cluster: [*web, *at-1-34, {from: kubeadmconfigtemplate, spec: {template: {spec: {initConfiguration: *kubelet-flag, clusterConfiguration: {apiServer: {extraArgs: [{name: cloud-provider}]}}}}}}]
    expect: {quiet: true}
  - name: Flux has written the template first, so the worker is denied
    old: {from: machinedeployment, metadata: *by-flux}
    change: *to-1-34
    cluster: [*web, *at-1-34, *template]
    expect: {deny: [removed-flag], mentions: ["KubeadmConfigTemplate web-md-0"]}
  - name: but its dry run only warns
    dryRun: true
    old: {from: machinedeployment, metadata: *by-flux}
    change: *to-1-34
    cluster: [*web, *at-1-34, *template]
    expect: {warn: [removed-flag]}
  - name: a worker that has the flag can be scaled
    old: *worker-at-1-34
    change: {spec: {replicas: 5}}
    cluster: [*web, *at-1-34, *template]
    expect: {quiet: true, lookups: 0}
  - name: and can take another image
    old: *worker-at-1-34
    change: {spec: {template: {spec: {infrastructureRef: {name: web-md-1}}}}}
    cluster: [*web, *at-1-34, *template]
    expect: {quiet: true}
  - name: a pool's flags are in its KubeadmConfig
    old: {from: machinepool, spec: {clusterName: web, template: {spec: {bootstrap: {configRef: {kind: KubeadmConfig, name: a}}}}}}
    change: *to-1-34
    cluster: [*web, *at-1-34, {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfig, metadata: {name: a, namespace: clusters}, spec: {joinConfiguration: *kubelet-flag}}]
    expect: {deny: [removed-flag], mentions: ["cloud-config"]}
  - name: a template may not gain a flag that its workers refuse
    old: {from: kubeadmconfigtemplate}
    change: *with-flag
    cluster: [*worker-at-1-34]
    expect: {deny: [removed-flag], mentions: ["MachineDeployment web-md-0"]}
  - name: it may while they are on an older minor
    old: {from: kubeadmconfigtemplate}
    change: *with-flag
    cluster: [{from: machinedeployment}]
    expect: {quiet: true}
  - name: under Flux it only warns, since the commit may take the workers back too
    old: {from: kubeadmconfigtemplate, metadata: *by-flux}
    change: *with-flag
    cluster: [*worker-at-1-34]
    expect: {warn: [removed-flag]}
  - name: a template with no such flag costs no lookup
    create: {from: kubeadmconfigtemplate}
    expect: {quiet: true, lookups: 0}
