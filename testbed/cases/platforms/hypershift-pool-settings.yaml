# What the API server stores in a NodePool and HyperShift then stops on, with the remedies that it takes.
rules: [pool-settings, pool-architecture]

anchors:
  - &aws {type: AWS, aws: {region: us-east-1, cloudProviderConfig: {vpc: vpc-1}}}
  - &azure {type: Azure, azure: {azureAuthenticationConfig: {azureAuthenticationConfigType: WorkloadIdentities}}}
  - &aws-pool {type: AWS, aws: {instanceType: m6i.large}}
  - &on-aws [{from: hostedcluster, spec: {platform: *aws}}]
  - &on-azure [{from: hostedcluster, spec: {platform: *azure}}]

cases:
  - name: a quoted number for inPlace.maxUnavailable
    create: {from: nodepool, spec: {platform: *aws-pool, management: {upgradeType: InPlace, inPlace: {maxUnavailable: "2"}}}}
    cluster: *on-aws
    expect: {deny: [pool-settings], mentions: ["maxUnavailable"]}
    remedies:
      - {spec: {management: {upgradeType: InPlace, inPlace: {maxUnavailable: 2}}}}
      - {spec: {management: {upgradeType: InPlace, inPlace: {maxUnavailable: 25%}}}}

  - name: a word for inPlace.maxUnavailable
    create: {from: nodepool, spec: {platform: *aws-pool, management: {upgradeType: InPlace, inPlace: {maxUnavailable: half}}}}
    cluster: *on-aws
    expect: {deny: [pool-settings]}

  - name: a fraction of a percent for inPlace.maxUnavailable
    create: {from: nodepool, spec: {platform: *aws-pool, management: {upgradeType: InPlace, inPlace: {maxUnavailable: 12.5%}}}}
    cluster: *on-aws
    expect: {deny: [pool-settings]}

  - name: a negative inPlace.maxUnavailable warns
    create: {from: nodepool, spec: {platform: *aws-pool, management: {upgradeType: InPlace, inPlace: {maxUnavailable: -1}}}}
    cluster: *on-aws
    expect: {warn: [pool-settings]}

  - name: a pool with no machines may have any count
    create: {from: nodepool, spec: {management: {upgradeType: InPlace, inPlace: {maxUnavailable: half}}}}
    cluster: [{from: hostedcluster}]
    expect: {quiet: true}

  - name: a quoted number for maxSurge warns
    create: {from: nodepool, spec: {platform: *aws-pool, management: {replace: {strategy: RollingUpdate, rollingUpdate: {maxSurge: "1"}}}}}
    cluster: *on-aws
    expect: {warn: [pool-settings], mentions: ["maxSurge"]}
    remedies: [{spec: {management: {replace: {strategy: RollingUpdate, rollingUpdate: {maxSurge: 1}}}}}]

  - name: negative replicas warn
    old: {from: nodepool, spec: {platform: *aws-pool}}
    change: {spec: {replicas: -1}}
    cluster: *on-aws
    expect: {warn: [pool-settings], mentions: ["spec.replicas"]}
    remedies: [{spec: {replicas: 0}}]

  - name: a capacity reservation below 4.19 warns
    create: {from: nodepool, spec: {platform: {type: AWS, aws: {placement: {capacityReservation: {}}}}}}
    cluster: *on-aws
    expect: {warn: [pool-settings], mentions: ["4.19"]}
    remedies: [{spec: {platform: {aws: {placement: null}}}}]

  - name: an architecture that the platform lacks warns
    create: {from: nodepool, spec: {platform: *aws-pool, arch: ppc64le}}
    cluster: *on-aws
    expect: {warn: [pool-architecture], mentions: ["use amd64 or arm64"]}
    remedies: [{spec: {arch: arm64}}]

  - name: an Azure pool below 4.20 with no image
    create: {from: nodepool, spec: {platform: {type: Azure, azure: {image: {type: AzureMarketplace}}}}}
    cluster: *on-azure
    expect: {deny: [pool-settings], mentions: ["spec.platform.azure.image"]}
    remedies:
      - {spec: {platform: {type: Azure, azure: {image: {type: AzureMarketplace, azureMarketplace: {publisher: shop, offer: nodes, sku: gen2, version: 1.2.3}}}}}}
      - {spec: {platform: {azure: {image: {type: ImageID, imageID: /images/nodes}}}}}

  - name: an Azure pool below 4.20 with only an image generation
    create: {from: nodepool, spec: {platform: {type: Azure, azure: {image: {type: AzureMarketplace, azureMarketplace: {imageGeneration: Gen2}}}}}}
    cluster: *on-azure
    expect: {deny: [pool-settings]}
    remedies: [{spec: {platform: {type: Azure, azure: {image: {type: AzureMarketplace, azureMarketplace: {publisher: shop, offer: nodes, sku: gen2, version: 1.2.3}}}}}}]

  - name: an Azure pool at 4.20 with no image passes
    create: {from: nodepool, spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.20.5-multi"}, platform: {type: Azure, azure: {image: {type: AzureMarketplace}}}}}
    cluster: [{from: hostedcluster, spec: {platform: *azure, release: {image: "quay.io/openshift-release-dev/ocp-release:4.20.5-multi"}}, status: {version: {desired: {version: 4.20.5}}}}]
    expect: {quiet: true}

  - name: a machine patch with an unknown operation
    create: {from: nodepool, metadata: {annotations: {hypershift.openshift.io/kubevirt-vm-jsonpatch: '[{"op": "set", "path": "/a"}]'}}, spec: {platform: {type: KubeVirt, kubevirt: {}}}}
    cluster: [{from: hostedcluster, spec: {platform: {type: KubeVirt}}}]
    expect: {deny: [pool-settings], mentions: ["JSON patch"]}
    remedies: [{metadata: {annotations: {hypershift.openshift.io/kubevirt-vm-jsonpatch: '[{"op": "add", "path": "/a", "value": 1}]'}}}]

  - name: KubeVirt machines with no memory warn
    create: {from: nodepool, spec: {platform: {type: KubeVirt, kubevirt: {compute: {memory: 0Gi}}}}}
    cluster: [{from: hostedcluster, spec: {platform: {type: KubeVirt}}}]
    expect: {warn: [pool-settings], mentions: ["memory"]}
    remedies: [{spec: {platform: {type: KubeVirt, kubevirt: {compute: {memory: 8Gi}}}}}]

  - name: a root volume of size 0 warns
    create: {from: nodepool, spec: {platform: {type: KubeVirt, kubevirt: {rootVolume: {persistent: {size: 0}}}}}}
    cluster: [{from: hostedcluster, spec: {platform: {type: KubeVirt}}}]
    expect: {warn: [pool-settings], mentions: ["size"]}

  - name: a bad node selector for KubeVirt machines warns
    create: {from: nodepool, spec: {platform: {type: KubeVirt, kubevirt: {nodeSelector: {role: a b}}}}}
    cluster: [{from: hostedcluster, spec: {platform: {type: KubeVirt}}}]
    expect: {warn: [pool-settings], mentions: ["nodeSelector"]}

  - name: a config with no name
    create: {from: nodepool, spec: {config: [{}]}}
    cluster: [{from: hostedcluster}]
    expect: {deny: [pool-settings], mentions: ["spec.config[0].name"]}
    remedies: [{spec: {config: [{name: chrony}]}}]

  - name: a tuning config with no name
    create: {from: nodepool, spec: {tuningConfig: [{name: ""}]}}
    cluster: [{from: hostedcluster}]
    expect: {deny: [pool-settings], mentions: ["spec.tuningConfig[0].name"]}

  - name: a duration beyond 292 years
    create: {from: nodepool, spec: {nodeDrainTimeout: 9999999h}}
    cluster: [{from: hostedcluster}]
    expect: {deny: [pool-settings], mentions: ["292 years"]}
    remedies: [{spec: {nodeDrainTimeout: 999999h}}]

  - name: RHEL 10 below 5.0
    create: {from: nodepool, spec: {osImageStream: {name: rhel-10}}}
    cluster: [{from: hostedcluster}]
    expect: {deny: [pool-settings], mentions: ["osImageStream"]}
    remedies: [{spec: {osImageStream: {name: rhel-9}}}]

  - name: a pause on a day that does not exist warns
    create: {from: nodepool, spec: {pausedUntil: "2030-02-30T18:00:00Z"}}
    cluster: [{from: hostedcluster}]
    expect: {warn: [pool-settings], mentions: ["nothing is paused"]}

  - name: a name that no label can hold warns
    create: {from: nodepool, metadata: {name: aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa}}
    cluster: [{from: hostedcluster}]
    expect: {warn: [pool-settings], mentions: ["metadata.name"]}

  - name: a faulty pool takes an upgrade, and changes beside its faults
    old: {from: nodepool, spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.1-multi"}, platform: {type: Azure, azure: {image: {type: AzureMarketplace}}}, management: {upgradeType: InPlace, inPlace: {maxUnavailable: half}}, config: [{}], nodeDrainTimeout: 9999999h}, status: {version: 4.18.1}}
    change: {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}, nodeLabels: {team: shop}, nodeVolumeDetachTimeout: 5m}}
    cluster: *on-azure
    expect: {quiet: true}
