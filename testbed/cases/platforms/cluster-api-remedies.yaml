# Cluster API's, ROSA's and AWS's findings with their remedies applied, and the places where a denial would be wrong.
rules: [pool-version-skew, stranded-pool, launch-options, network-overlap, network-settings, address-plan, shared-identity, upgrade-risk, dedicated-host, nutanix-address-clash]

anchors:
  - &web [{from: cluster-kubeadm}, {from: kubeadmcontrolplane}, {from: kubeadmconfigtemplate}]
  - &topology {classRef: {name: quick-start}, version: v1.33.1}
  - &owned {topology.cluster.x-k8s.io/owned: ""}
  - &v1-32 {template: {spec: {version: v1.32.5}}}
  - &v1-33 {template: {spec: {version: v1.33.1}}}
  - &v1-34 {template: {spec: {version: v1.34.1}}}
  - &reservation cr-0a1b2c3d4e5f60718

cases:
  - name: a kubeadm worker on another minor
    create: {from: machinedeployment, spec: *v1-32}
    cluster: *web
    expect: {deny: [pool-version-skew], mentions: [KubeadmVersionSkew, use v1.33.1]}
    remedies:
      - {spec: *v1-33}
      - {metadata: {annotations: {machineset.cluster.x-k8s.io/skip-preflight-checks: "Other, KubeadmVersionSkew"}}}

  - name: skipping the first check leaves the second
    create: {from: machinedeployment, metadata: {annotations: {machineset.cluster.x-k8s.io/skip-preflight-checks: KubernetesVersionSkew}}, spec: *v1-34}
    cluster: *web
    expect: {deny: [pool-version-skew], mentions: [KubeadmVersionSkew]}

  - name: an EKS worker is given a version with a patch
    create: {from: machinedeployment-eks, spec: *v1-34}
    cluster: [{from: cluster-eks}, {from: awsmanagedcontrolplane}]
    expect: {deny: [pool-version-skew], mentions: [use v1.33.0]}
    remedies: [{spec: {template: {spec: {version: v1.33.0}}}}]

  - name: a node group may follow an upgrade that EKS made by itself
    old: {from: machinepool}
    change: {spec: *v1-34}
    cluster: [{from: cluster-eks}, {from: awsmanagedcontrolplane, status: {version: "1.34"}}]
    expect: {warn: [pool-version-skew]}

  - name: a worker with no replicas only warns
    create: {from: machinedeployment, spec: {<<: *v1-34, replicas: 0}}
    cluster: *web
    expect: {warn: [pool-version-skew]}

  - name: a worker that clusterctl moves is not judged
    create: {from: machinedeployment, spec: *v1-32}
    cluster: [{from: cluster-kubeadm, spec: {paused: true}}]
    expect: {quiet: true, lookups: 1}

  - name: nor is one that HyperShift writes
    settings: {onUnverified: deny}
    old: {from: machinedeployment-v1beta1, metadata: {annotations: {hypershift.openshift.io/nodePool: clusters/prod-workers}}}
    change: {spec: {template: {spec: {version: v4.19.2}}}}
    expect: {quiet: true, lookups: 0}

  - name: a leading v is no change
    old: {from: machinedeployment, spec: {template: {spec: {version: 1.32.5}}}}
    change: {spec: *v1-32}
    expect: {quiet: true, lookups: 0}

  - name: a ROSA pool below 4.14
    create: {from: rosamachinepool, spec: {version: 4.13.9}}
    cluster: [{from: rosacontrolplane, spec: {version: 4.15.3}, status: {version: 4.15.3}}]
    expect: {deny: [pool-version-skew], mentions: [4.14.0]}
    remedies: [{spec: {version: 4.15.3}}]

  - name: a kubeadm worker two minors behind earns a warning
    old: {from: kubeadmcontrolplane}
    change: {spec: {version: v1.34.1}}
    cluster: [{from: machinedeployment, spec: *v1-32}]
    expect: {warn: [stranded-pool], mentions: [upgrade them to v1.33.1 first]}

  - name: a Cluster is judged although its topology has labelled it
    old: {from: cluster-kubeadm, metadata: {labels: *owned}, spec: {topology: *topology}}
    change: {spec: {topology: {version: v1.37.0}}}
    cluster: [{from: machinedeployment}]
    expect: {deny: [stranded-pool]}

  - name: the topology's own workers do not hold it up
    old: {from: cluster-kubeadm, spec: {topology: *topology}}
    change: {spec: {topology: {version: v1.37.0}}}
    cluster: [{from: machinedeployment, metadata: {labels: *owned}}]
    expect: {quiet: true}

  - name: EKS finds its workers at v1beta1 where v1beta2 is not served
    old: {from: awsmanagedcontrolplane}
    change: {spec: {version: v1.37}}
    unserved: [cluster.x-k8s.io/v1beta2]
    cluster: [{from: machinedeployment-v1beta1, spec: {clusterName: data}}]
    expect: {deny: [stranded-pool]}

  - name: Spot with a reservation
    create: {from: awsmachine, spec: {marketType: Spot, capacityReservationId: *reservation}}
    expect: {deny: [launch-options]}
    remedies: [{spec: {marketType: null}}, {spec: {capacityReservationId: null}}]

  - name: a pool that launches on demand is not Spot
    create: {from: awsmachinepool, spec: {awsLaunchTemplate: {marketType: OnDemand, spotMarketOptions: {}, capacityReservationId: *reservation}}}
    expect: {warn: [launch-options]}
    remedies: [{spec: {awsLaunchTemplate: {spotMarketOptions: null}}}]

  - name: an Elastic IP pool with everything wrong
    create: {from: awsmachine, spec: {elasticIpPool: {publicIpv4Pool: my-pool}}}
    expect: {deny: [launch-options], mentions: ["add publicIP: true", add publicIpv4PoolFallbackOrder, ipv4pool-ec2-]}
    remedies: [{spec: {publicIP: true, elasticIpPool: {publicIpv4Pool: ipv4pool-ec2-0a1b, publicIpv4PoolFallbackOrder: none}}}]

  - name: a topology's update of what it generated only warns
    old: {from: awsmachinepool, metadata: {labels: *owned, annotations: {cluster.x-k8s.io/cloned-from-name: workers}}}
    change: {spec: {awsLaunchTemplate: {marketType: CapacityBlock}}}
    expect: {warn: [launch-options]}

  - name: a placement group on a host only warns
    create: {from: awsmachine, spec: {tenancy: host, placementGroupName: web}}
    expect: {warn: [dedicated-host]}
    remedies: [{spec: {tenancy: null}}, {spec: {placementGroupName: null}}]

  - name: load balancer ranges that share an end
    create:
      from: cluster
      spec:
        topology:
          variables:
            - name: clusterConfig
              value: {addons: {serviceLoadBalancer: {configuration: {addressRanges: [{start: 198.18.1.1, end: 198.18.1.9}, {start: 198.18.1.9, end: 198.18.1.20}]}}}}
    expect: {deny: [nutanix-address-clash], mentions: [merge them]}
    remedies:
      - spec:
          topology:
            variables:
              - {name: clusterConfig, value: {addons: {serviceLoadBalancer: {configuration: {addressRanges: [{start: 198.18.1.1, end: 198.18.1.20}]}}}}}

  - name: a default network is called one
    create: {from: rosacontrolplane-planned, spec: {network: {machineCIDR: 10.129.0.0/16, podCIDR: null}}}
    expect: {deny: [network-overlap], mentions: [the default 10.128.0.0/14]}
    remedies: [{spec: {network: {podCIDR: 10.132.0.0/14}}}, {spec: {controlPlaneEndpoint: {host: api.example.com}}}]

  - name: ROSA machines on OVN's join subnet
    create: {from: rosacontrolplane-planned, spec: {network: {machineCIDR: 100.64.0.0/16}}}
    expect: {warn: [address-plan]}
    remedies: [{spec: {network: {machineCIDR: 10.0.0.0/16}}}]

  - name: ROSA's sizes
    create: {from: rosacontrolplane-planned, spec: {network: {machineCIDR: 10.0.0.0/26, podCIDR: 10.128.0.0/20, serviceCIDR: 172.30.0.0/25}}}
    expect: {deny: [network-settings], mentions: [use a /16 to /24, use a /18 or wider, use a /24 or wider]}
    remedies: [{spec: {network: {machineCIDR: 10.0.0.0/24, podCIDR: 10.128.0.0/18, serviceCIDR: 172.30.0.0/24}}}]

  - name: a ROSANetwork in another region
    create: {from: rosacontrolplane-planned, spec: {rosaNetworkRef: {name: shop-network}}}
    cluster: [{from: rosanetwork, spec: {region: us-west-2}}]
    expect: {deny: [network-settings], mentions: [use us-west-2]}
    remedies: [{spec: {region: us-west-2}}]

  - name: two IPv4 blocks for pods
    create: {from: cluster-kubeadm, spec: {clusterNetwork: {pods: {cidrBlocks: [192.168.0.0/16, 172.16.0.0/16]}}}}
    expect: {deny: [network-settings]}
    remedies: [{spec: {clusterNetwork: {pods: {cidrBlocks: [192.168.0.0/16]}}}}]

  - name: the topology controller may name the control plane of a Cluster with bad networks
    old: {from: cluster, spec: {clusterNetwork: {services: {cidrBlocks: [10.128.0.0/11]}}}}
    change: {spec: {controlPlaneRef: {kind: KubeadmControlPlane, name: edge}}}
    expect: {quiet: true}

  - name: the endpoint that Cluster API copies is never refused
    settings: {rules: {all: deny}}
    old: {from: cluster-kubeadm, spec: {controlPlaneEndpoint: null}}
    change: {spec: {controlPlaneEndpoint: {host: 192.168.0.7, port: 6443}}}
    cluster: [{from: cluster-kubeadm, metadata: {namespace: team-b, name: other}, spec: {controlPlaneEndpoint: {host: "::ffff:192.168.0.7"}}}]
    expect: {warn: [address-plan, shared-identity], mentions: [another namespace], hides: [team-b]}

  - name: a channel that does not reach the version
    create: {from: rosacontrolplane-planned, spec: {channel: fast-4.17}}
    expect: {warn: [upgrade-risk], mentions: [use fast-4.18]}
    remedies: [{spec: {channel: fast-4.18}}]
