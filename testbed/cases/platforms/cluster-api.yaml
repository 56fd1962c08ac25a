# The rules for Cluster API, ROSA, AWS and Nutanix.
# web: KubeadmControlPlane v1.33.1. data: EKS v1.33. shop: ROSA 4.18.5. edge: a Nutanix topology.
rules: [pool-version-skew, stranded-pool, launch-options, network-overlap, network-settings, address-plan, shared-identity, upgrade-risk, dedicated-host, nutanix-address-clash]

anchors:
  - &web [{from: cluster-kubeadm}, {from: kubeadmcontrolplane}, {from: kubeadmconfigtemplate}]
  - &data [{from: cluster-eks}, {from: awsmanagedcontrolplane}]
  - &topology {classRef: {name: quick-start}, version: v1.33.1}
  - &owned {labels: {topology.cluster.x-k8s.io/owned: ""}}
  - &v1-29 {template: {spec: {version: v1.29.9}}}
  - &v1-30 {template: {spec: {version: v1.30.9}}}
  - &v1-32 {template: {spec: {version: v1.32.5}}}
  - &v1-34 {template: {spec: {version: v1.34.1}}}
  - &to-1-34 {spec: {version: v1.34.1}}
  - &unlabelled {labels: null}
  - &reservation cr-0a1b2c3d4e5f60718
  - &offers {availableUpgrades: [4.18.6, 4.19.2]}
  - &settled {conditions: [{type: RosaMachinePoolUpgrading, status: "False", reason: upgraded, lastTransitionTime: "2026-04-01T08:00:00Z"}]}

cases:
  - name: "pool-version-skew: a MachineDeployment raised above its control plane is denied"
    old: {from: machinedeployment}
    change: {spec: *v1-34}
    cluster: *web
    expect: {deny: [pool-version-skew], mentions: [spec.template.spec.version, "1.34", "1.33"]}

  - name: "pool-version-skew: a MachineDeployment only a patch ahead is accepted"
    create: {from: machinedeployment, spec: {template: {spec: {version: v1.33.4}}}}
    cluster: *web
    expect: {quiet: true}

  - name: "pool-version-skew: taking back a rollout only warns"
    old: {from: machinedeployment}
    change: {spec: *v1-32}
    cluster: *web
    expect: {warn: [pool-version-skew]}

  - name: "pool-version-skew: a lagging MachineDeployment can be scaled"
    old: {from: machinedeployment, spec: *v1-32}
    change: {spec: {replicas: 5}}
    cluster: *web
    expect: {quiet: true, lookups: 0}

  - name: "pool-version-skew: without kubeadm, three minors behind is accepted"
    create: {from: machinedeployment-eks, spec: *v1-30}
    cluster: *data
    expect: {quiet: true}

  - name: "pool-version-skew: the bootstrap template's skip annotation counts"
    create: {from: machinedeployment, spec: *v1-32}
    cluster:
      - {from: cluster-kubeadm}
      - {from: kubeadmcontrolplane}
      - {from: kubeadmconfigtemplate, metadata: {annotations: {machineset.cluster.x-k8s.io/skip-preflight-checks: KubeadmVersionSkew}}}
    expect: {quiet: true}

  - name: "pool-version-skew: beside a topology, another patch is denied"
    create: {from: machinedeployment, spec: {template: {spec: {version: v1.33.0}}}}
    cluster: [{from: cluster-kubeadm, spec: {topology: *topology}}, {from: kubeadmcontrolplane, metadata: *owned}]
    expect: {deny: [pool-version-skew], mentions: [ControlPlaneVersionSkew, 1.33.1]}

  - name: "pool-version-skew: a topology's own MachineDeployment may take a step of a chained upgrade"
    old: {from: machinedeployment, metadata: *owned, spec: *v1-30}
    change: {spec: *v1-32}
    cluster: [{from: cluster-kubeadm, spec: {topology: *topology}}, {from: kubeadmcontrolplane, metadata: *owned}]
    expect: {quiet: true, lookups: 0}

  - name: "pool-version-skew: the audit only warns of a lagging MachineDeployment"
    audit: {from: machinedeployment, spec: *v1-32}
    cluster: *web
    expect: {warn: [pool-version-skew]}

  - name: "pool-version-skew: an EKS node group raised above its cluster is denied"
    old: {from: machinepool}
    change: {spec: *v1-34}
    cluster: *data
    expect: {deny: [pool-version-skew], mentions: [spec.template.spec.version, "1.33"]}

  - name: "pool-version-skew: on a dry run it only warns"
    dryRun: true
    old: {from: machinepool}
    change: {spec: *v1-34}
    cluster: *data
    expect: {warn: [pool-version-skew]}

  - name: "pool-version-skew: an EKS control plane with no version is not compared"
    create: {from: machinepool, spec: *v1-34}
    cluster: [{from: cluster-eks}, {from: awsmanagedcontrolplane, spec: {version: null}}]
    expect: {quiet: true}

  - name: "pool-version-skew: a control plane of another kind is passed over"
    create: {from: machinedeployment, spec: *v1-34}
    cluster: [{from: cluster-kubeadm, spec: {controlPlaneRef: {kind: OrchardControlPlane}}}]
    expect: {quiet: true}

  - name: "pool-version-skew: a worker that comes before its Cluster is unverified"
    create: {from: machinedeployment}
    expect: {warn: [pool-version-skew], mentions: [not checked]}

  - name: "pool-version-skew: a ROSAMachinePool without the label is found through its MachinePool"
    create: {from: rosamachinepool, metadata: *unlabelled, spec: {version: 4.19.2}}
    cluster: [{from: machinepool-rosa}, {from: cluster-rosa}, {from: rosacontrolplane, metadata: *unlabelled}]
    expect: {deny: [pool-version-skew], mentions: [4.19.2, 4.18.5]}

  - name: "pool-version-skew: found that way and in range, it gets no warning"
    create: {from: rosamachinepool, metadata: *unlabelled}
    cluster: [{from: machinepool-rosa}, {from: cluster-rosa}, {from: rosacontrolplane, metadata: *unlabelled}]
    expect: {quiet: true}

  - name: "pool-version-skew: a MachinePool of the same name that refers to another pool does not count"
    create: {from: rosamachinepool, metadata: *unlabelled, spec: {version: 4.19.2}}
    cluster:
      - {from: machinepool-rosa, spec: {template: {spec: {infrastructureRef: {name: shop-pool-1}}}}}
      - {from: cluster-rosa}
      - {from: rosacontrolplane}
    expect: {warn: [pool-version-skew], mentions: [cluster.x-k8s.io/cluster-name]}

  - name: "stranded-pool: a kubeadm upgrade that leaves a MachineDeployment four minors behind is denied"
    old: {from: kubeadmcontrolplane}
    change: *to-1-34
    cluster: [{from: machinedeployment, spec: *v1-30}]
    expect: {deny: [stranded-pool], mentions: [spec.version, web-md-0]}

  - name: "stranded-pool: so it is in v1beta1"
    old: {from: kubeadmcontrolplane-v1beta1}
    change: *to-1-34
    cluster: [{from: machinedeployment-v1beta1, spec: *v1-30}]
    expect: {deny: [stranded-pool], mentions: [web-md-0]}

  - name: "stranded-pool: the ordinary upgrade, control plane first, is accepted"
    old: {from: kubeadmcontrolplane}
    change: *to-1-34
    cluster: [{from: machinedeployment}]
    expect: {quiet: true}

  - name: "stranded-pool: a patch upgrade is never held up"
    old: {from: kubeadmcontrolplane}
    change: {spec: {version: v1.33.4}}
    cluster: [{from: machinedeployment, spec: *v1-29}]
    expect: {quiet: true, lookups: 0}

  - name: "stranded-pool: an EKS jump of four minors is denied"
    old: {from: awsmanagedcontrolplane}
    change: {spec: {version: v1.37}}
    cluster: [{from: machinedeployment-eks}]
    expect: {deny: [stranded-pool], mentions: [data-md-0, "1.34"]}

  - name: "stranded-pool: an EKS jump of three minors is accepted"
    old: {from: awsmanagedcontrolplane}
    change: {spec: {version: v1.36}}
    cluster: [{from: machinedeployment-eks}, {from: machinepool}]
    expect: {quiet: true}

  - name: "stranded-pool: workers that skip the check, are being deleted or belong elsewhere do not count"
    old: {from: kubeadmcontrolplane}
    change: *to-1-34
    cluster:
      - {from: machinedeployment, metadata: {annotations: {machineset.cluster.x-k8s.io/skip-preflight-checks: All}}, spec: *v1-30}
      - {from: machinedeployment, metadata: {name: web-md-1, deletionTimestamp: "2026-04-01T08:00:00Z"}, spec: *v1-30}
      - {from: machinedeployment, metadata: {namespace: staging}, spec: *v1-30}
      - {from: machinedeployment-eks, spec: *v1-30}
    expect: {quiet: true}

  - name: "stranded-pool: a topology's own control plane is not judged"
    old: {from: kubeadmcontrolplane, metadata: *owned}
    change: *to-1-34
    cluster: [{from: machinedeployment, spec: *v1-30}]
    expect: {quiet: true, lookups: 0}

  - name: "stranded-pool: a chained upgrade that strands a MachineDeployment outside the topology is denied"
    old: {from: cluster-kubeadm, spec: {topology: *topology}}
    change: {spec: {topology: {version: v1.37.0}}}
    cluster: [{from: machinedeployment}]
    expect: {deny: [stranded-pool], mentions: [spec.topology.version, web-md-0]}

  - name: "launch-options: a template with spot options on the OnDemand market is denied"
    create: {from: awsmachinetemplate, spec: {template: {spec: {marketType: OnDemand, spotMarketOptions: {}}}}}
    expect: {deny: [launch-options], mentions: [spotMarketOptions, OnDemand], lookups: 0}

  - name: "launch-options: spot options with no market type are accepted"
    create: {from: awsmachinetemplate, spec: {template: {spec: {spotMarketOptions: {}, capacityReservationPreference: None}}}}
    expect: {quiet: true}

  - name: "launch-options: a reservation with the preference Open is denied"
    create: {from: awsmachinetemplate, spec: {template: {spec: {capacityReservationId: *reservation, capacityReservationPreference: Open}}}}
    expect: {deny: [launch-options], mentions: [capacityReservationPreference]}

  - name: "launch-options: Spot with reservations only is denied"
    create: {from: awsmachinetemplate, spec: {template: {spec: {marketType: Spot, capacityReservationPreference: CapacityReservationsOnly}}}}
    expect: {deny: [launch-options], mentions: [CapacityReservationsOnly]}

  - name: "launch-options: a template's capacity block with no reservation warns, since a patch may add it"
    create: {from: awsmachinetemplate, spec: {template: {spec: {marketType: CapacityBlock}}}}
    expect: {warn: [launch-options], mentions: [capacityReservationId]}

  - name: "launch-options: a machine's partition with no placement group is denied"
    create: {from: awsmachine, spec: {placementGroupPartition: 2}}
    expect: {deny: [launch-options], mentions: [placementGroupName]}

  - name: "launch-options: a complete Elastic IP pool and placement group are accepted"
    create:
      from: awsmachinetemplate
      spec:
        template:
          spec:
            publicIP: true
            elasticIpPool: {publicIpv4Pool: ipv4pool-ec2-0a1b2c3d4e5f60718, publicIpv4PoolFallbackOrder: amazon-pool}
            placementGroupName: web
            placementGroupPartition: 2
    expect: {quiet: true}

  - name: "launch-options: an update that puts a pool with a reservation on spot is denied"
    old: {from: awsmachinepool, spec: {awsLaunchTemplate: {capacityReservationId: *reservation}}}
    change: {spec: {awsLaunchTemplate: {spotMarketOptions: {}}}}
    expect: {deny: [launch-options], mentions: [spec.awsLaunchTemplate]}

  - name: "launch-options: an update that takes the reservation from a pool's capacity block is denied"
    old: {from: awsmachinepool, spec: {awsLaunchTemplate: {marketType: CapacityBlock, capacityReservationId: *reservation}}}
    change: {spec: {awsLaunchTemplate: {capacityReservationId: null}}}
    expect: {deny: [launch-options], mentions: [capacityReservationId]}

  - name: "network-overlap: a machine network inside the default pod network is denied"
    create: {from: rosacontrolplane-planned, spec: {network: {machineCIDR: 10.129.0.0/16, podCIDR: null}}}
    expect: {deny: [network-overlap], mentions: [10.129.0.0/16, 10.128.0.0/14]}

  - name: "network-overlap: a machine network beside the defaults is accepted"
    create: {from: rosacontrolplane-planned, spec: {network: {machineCIDR: 10.132.0.0/16, podCIDR: null, serviceCIDR: null}}}
    expect: {quiet: true}

  - name: "network-overlap: a network that holds 172.20.0.1 is denied, whatever the plugin"
    create: {from: rosacontrolplane-planned, spec: {network: {serviceCIDR: 172.20.0.0/16, networkType: Other}}}
    expect: {deny: [network-overlap], mentions: [172.20.0.1]}

  - name: "network-overlap: pods on OVN's join subnet are denied"
    create: {from: rosacontrolplane-planned, spec: {network: {podCIDR: 100.64.0.0/14}}}
    expect: {deny: [network-overlap], mentions: [100.64.0.0/16]}

  - name: "network-overlap: with another plugin the same pods are accepted"
    create: {from: rosacontrolplane-planned, spec: {network: {podCIDR: 100.64.0.0/14, networkType: Other}}}
    expect: {quiet: true}

  - name: "network-overlap: services moved onto OVN's transit subnet before the cluster is built are denied"
    old: {from: rosacontrolplane-planned}
    change: {spec: {network: {serviceCIDR: 100.88.0.0/16}}}
    expect: {deny: [network-overlap], mentions: [100.88.0.0/16]}

  - name: "network-overlap: services on the masquerade subnet are denied from 4.17"
    create: {from: rosacontrolplane-planned, spec: {network: {serviceCIDR: 169.254.64.0/18}}}
    expect: {deny: [network-overlap], mentions: [169.254.0.0/17]}

  - name: "network-overlap: before 4.17 the same services are accepted"
    create: {from: rosacontrolplane-planned, spec: {version: 4.16.9, network: {serviceCIDR: 169.254.64.0/18}}}
    expect: {quiet: true}

  - name: "network-overlap: a cluster that is built is not held to the defaults"
    audit: {from: rosacontrolplane, spec: {network: {machineCIDR: 10.129.0.0/16, podCIDR: null}}}
    expect: {quiet: true}

  - name: "address-plan: a Cluster's pods and services that only touch are accepted"
    create: {from: cluster-kubeadm, spec: {clusterNetwork: {pods: {cidrBlocks: [10.144.0.0/12]}}}}
    expect: {quiet: true}

  - name: "address-plan: EKS does not read a Cluster's pods"
    create: {from: cluster-eks, spec: {clusterNetwork: {pods: {cidrBlocks: [172.20.0.0/16]}}}}
    expect: {quiet: true}

  - name: "address-plan: an endpoint among the pods warns, in v1beta1 too"
    create: {from: cluster-kubeadm-v1beta1, spec: {controlPlaneEndpoint: {host: 192.168.1.50}}}
    expect: {warn: [address-plan], mentions: [192.168.1.50, 192.168.0.0/16]}

  - name: "shared-identity: an endpoint that another Cluster has warns"
    create: {from: cluster}
    cluster: [{from: cluster-kubeadm, spec: {controlPlaneEndpoint: {host: 192.0.2.20}}}]
    expect: {warn: [shared-identity], mentions: [192.0.2.20, web]}

  - name: "shared-identity: the same host on another port, or on a Cluster being deleted, is accepted"
    create: {from: cluster}
    cluster:
      - {from: cluster-kubeadm, spec: {controlPlaneEndpoint: {host: 192.0.2.20, port: 7443}}}
      - {from: cluster-kubeadm, metadata: {name: old, deletionTimestamp: "2026-04-01T08:00:00Z"}, spec: {controlPlaneEndpoint: {host: 192.0.2.20}}}
    expect: {quiet: true}

  - name: "shared-identity: in the audit a Cluster does not clash with itself"
    audit: {from: cluster-kubeadm}
    cluster: [{from: cluster-kubeadm}]
    expect: {quiet: true}

  - name: "network-settings: the smallest networks that ROSA takes are accepted"
    create: {from: rosacontrolplane-planned, spec: {network: {machineCIDR: 10.0.0.0/25, serviceCIDR: 172.30.0.0/24, podCIDR: 10.128.0.0/21, hostPrefix: 26}}}
    expect: {quiet: true}

  - name: "network-settings: a /25 machine network is denied in two zones"
    create: {from: rosacontrolplane-planned, spec: {availabilityZones: [us-east-2a, us-east-2b], subnets: [subnet-0a, subnet-0b, subnet-0c, subnet-0d], network: {machineCIDR: 10.0.0.0/25}}}
    expect: {deny: [network-settings], mentions: [machineCIDR, /24]}

  - name: "network-settings: a machine network wider than /16 is denied"
    create: {from: rosacontrolplane-planned, spec: {network: {machineCIDR: 10.0.0.0/15}}}
    expect: {deny: [network-settings], mentions: [machineCIDR, /16]}

  - name: "network-settings: a host prefix of 22 is denied"
    create: {from: rosacontrolplane-planned, spec: {network: {hostPrefix: 22}}}
    expect: {deny: [network-settings], mentions: [hostPrefix, "23", "26"]}

  - name: "network-settings: pods for only 16 nodes at the default host prefix are denied"
    create: {from: rosacontrolplane-planned, spec: {network: {podCIDR: 10.128.0.0/19}}}
    expect: {deny: [network-settings], mentions: [podCIDR, "32"]}

  - name: "network-settings: a public cluster on one subnet is denied"
    create: {from: rosacontrolplane-planned, spec: {subnets: [subnet-0a1b2c3d4e5f60718]}}
    expect: {deny: [network-settings], mentions: [spec.subnets]}

  - name: "network-settings: a zone of another region warns"
    create: {from: rosacontrolplane-planned, spec: {availabilityZones: [us-west-2a]}}
    expect: {warn: [network-settings], mentions: [us-west-2a, us-east-2]}

  - name: "network-settings: a ROSANetwork outside the default machine network is denied"
    create: {from: rosacontrolplane-planned, spec: {subnets: null, availabilityZones: null, network: null, rosaNetworkRef: {name: shop-network}}}
    cluster: [{from: rosanetwork, spec: {cidrBlock: 10.1.0.0/16}}]
    expect: {deny: [network-settings], mentions: [10.1.0.0/16, 10.0.0.0/16]}

  - name: "network-settings: a ROSANetwork that fits is accepted"
    create: {from: rosacontrolplane-planned, spec: {subnets: null, availabilityZones: null, rosaNetworkRef: {name: shop-network}}}
    cluster: [{from: rosanetwork}]
    expect: {quiet: true}

  - name: "network-settings: kubeadm's widest networks, dual stack, are accepted"
    create: {from: cluster-kubeadm, spec: {clusterNetwork: {pods: {cidrBlocks: [10.0.0.0/8, "fd01::/48"]}, services: {cidrBlocks: [172.16.0.0/12, "fd02::/108"]}}}}
    expect: {quiet: true}

  - name: "network-settings: services wider than /12 are denied under kubeadm"
    create: {from: cluster-kubeadm, spec: {clusterNetwork: {services: {cidrBlocks: [10.128.0.0/11]}}}}
    expect: {deny: [network-settings], mentions: [10.128.0.0/11, /12]}

  - name: "network-settings: IPv6 services on a /64 are denied under kubeadm"
    create: {from: cluster-kubeadm, spec: {clusterNetwork: {services: {cidrBlocks: [10.128.0.0/12, "fd02::/64"]}}}}
    expect: {deny: [network-settings], mentions: [/108]}

  - name: "network-settings: in v1beta1 they only warn, since the control plane may override them"
    create: {from: cluster-kubeadm-v1beta1, spec: {clusterNetwork: {pods: {cidrBlocks: [192.168.0.0/16, 172.16.0.0/16]}}}}
    expect: {warn: [network-settings]}

  - name: "network-settings: a control plane of another kind is passed over"
    create: {from: cluster-kubeadm, spec: {controlPlaneRef: {kind: RKE2ControlPlane}, clusterNetwork: {services: {cidrBlocks: [10.128.0.0/11]}}}}
    expect: {quiet: true}

  - name: "network-settings: a topology whose control plane is not known yet only warns"
    create: {from: cluster, spec: {clusterNetwork: {services: {cidrBlocks: [10.128.0.0/11]}}}}
    expect: {warn: [network-settings]}

  - name: "network-settings: EKS services narrower than /24 warn"
    create: {from: cluster-eks, spec: {clusterNetwork: {services: {cidrBlocks: [172.20.0.0/25]}}}}
    expect: {warn: [network-settings], mentions: [/24]}

  - name: "upgrade-risk: a KubeadmControlPlane that goes back a minor warns"
    old: {from: kubeadmcontrolplane}
    change: {spec: {version: v1.32.5}}
    expect: {warn: [upgrade-risk], mentions: [spec.version, "1.33"]}

  - name: "upgrade-risk: a KubeadmControlPlane may go back a patch"
    old: {from: kubeadmcontrolplane}
    change: {spec: {version: v1.33.0}}
    expect: {quiet: true}

  - name: "upgrade-risk: an unfinished kubeadm upgrade may be taken back"
    old: {from: kubeadmcontrolplane, spec: {version: v1.34.1}}
    change: {spec: {version: v1.33.1}}
    expect: {quiet: true}

  - name: "upgrade-risk: EKS may be sent two minors up, since its controller takes each in turn"
    old: {from: awsmanagedcontrolplane}
    change: {spec: {version: v1.35}}
    expect: {quiet: true}

  - name: "upgrade-risk: a ROSA version that is not on offer warns"
    old: {from: rosacontrolplane, status: *offers}
    change: {spec: {version: 4.18.99}}
    expect: {warn: [upgrade-risk], mentions: [4.18.99, 4.18.6]}

  - name: "upgrade-risk: a ROSA version beyond its channel warns"
    create: {from: rosacontrolplane-planned, spec: {channel: stable-4.17}}
    expect: {warn: [upgrade-risk], mentions: [stable-4.17]}

  - name: "upgrade-risk: a ROSA version below its channel is accepted"
    create: {from: rosacontrolplane-planned, spec: {channel: stable-4.19}}
    expect: {quiet: true}

  - name: "upgrade-risk: lowering a ROSAMachinePool that has reached its version warns"
    old: {from: rosamachinepool, status: *settled}
    change: {spec: {version: 4.18.2}}
    cluster: [{from: rosacontrolplane}]
    expect: {warn: [upgrade-risk], mentions: [4.18.2, 4.18.5]}

  - name: "dedicated-host: a template with spot options on a host is denied"
    create: {from: awsmachinetemplate, spec: {template: {spec: {tenancy: host, spotMarketOptions: {}}}}}
    expect: {deny: [dedicated-host], mentions: [spotMarketOptions, tenancy]}

  - name: "dedicated-host: a machine on the Spot market on a host is denied"
    create: {from: awsmachine, spec: {tenancy: host, hostID: h-0a1b2c3d4e5f60718, marketType: Spot}}
    expect: {deny: [dedicated-host], mentions: [marketType]}

  - name: "dedicated-host: spot with dedicated tenancy is accepted"
    create: {from: awsmachine, spec: {tenancy: dedicated, spotMarketOptions: {}}}
    expect: {quiet: true}

  - name: "dedicated-host: reservations only on a host is denied"
    create: {from: awsmachine, spec: {tenancy: host, capacityReservationPreference: CapacityReservationsOnly}}
    expect: {deny: [dedicated-host], mentions: [CapacityReservationsOnly]}

  - name: "dedicated-host: OnDemand and the preference None on a host are accepted"
    create: {from: awsmachine, spec: {tenancy: host, marketType: OnDemand, capacityReservationPreference: None}}
    expect: {quiet: true}

  - name: "dedicated-host: a capacity reservation with dedicated tenancy is accepted"
    create: {from: awsmachine, spec: {tenancy: dedicated, capacityReservationId: *reservation}}
    expect: {quiet: true}

  - name: "dedicated-host: stored spot on a host does not hold up the controller's update"
    old: {from: awsmachine, spec: {tenancy: host, spotMarketOptions: {}}}
    change: {spec: {instanceID: i-0a1b2c3d4e5f60718}}
    expect: {quiet: true, lookups: 0}

  - name: "nutanix-address-clash: a range that ends before it starts is denied"
    create:
      from: cluster
      spec: &reversed
        topology: {variables: [{name: clusterConfig, value: {addons: {serviceLoadBalancer: {configuration: {addressRanges: [{start: 198.18.1.10, end: 198.18.1.9}]}}}}}]}
    expect: {deny: [nutanix-address-clash], mentions: [198.18.1.10, 198.18.1.9]}

  - name: "nutanix-address-clash: a range of one address is accepted"
    create:
      from: cluster
      spec:
        topology: {variables: [{name: clusterConfig, value: {addons: {serviceLoadBalancer: {configuration: {addressRanges: [{start: 198.18.1.9, end: 198.18.1.9}]}}}}}]}
    expect: {quiet: true}

  - name: "nutanix-address-clash: ranges that only touch are accepted"
    create:
      from: cluster
      spec:
        topology:
          variables:
            - name: clusterConfig
              value: {addons: {serviceLoadBalancer: {configuration: {addressRanges: [{start: 198.18.1.21, end: 198.18.1.30}, {start: 198.18.1.9, end: 198.18.1.20}]}}}}
    expect: {quiet: true}

  - name: "nutanix-address-clash: a stored reversed range does not hold up an update"
    old: {from: cluster, spec: *reversed}
    change: {spec: {topology: {controlPlane: {replicas: 5}}}}
    expect: {quiet: true, lookups: 0}

  - name: "address-plan: Prism Central among the pods warns"
    create: {from: cluster, spec: {topology: {variables: [{name: clusterConfig, value: {nutanix: {prismCentralEndpoint: {url: "https://192.168.10.5:9440"}}}}]}}}
    expect: {warn: [address-plan], mentions: [192.168.10.5, 192.168.0.0/16]}

  - name: "address-plan: services moved over a load balancer range warn"
    old: {from: cluster}
    change: {spec: {clusterNetwork: {services: {cidrBlocks: [198.18.0.0/16]}}}}
    expect: {warn: [address-plan], mentions: [198.18.0.0/16]}

  - name: "nutanix-address-clash: the provider's own ClusterClass variables are read too"
    create:
      apiVersion: cluster.x-k8s.io/v1beta1
      kind: Cluster
      metadata: {name: edge, namespace: clusters}
      spec:
        topology:
          class: site
          version: v1.33.1
          variables:
            - {name: controlPlaneEndpoint, value: {IP: &prism 192.0.2.10, port: 6443}}
            - {name: prismCentralEndpoint, value: {address: *prism, port: 9440}}
    expect: {deny: [nutanix-address-clash], mentions: [192.0.2.10]}

  - name: "pool-version-skew: a ROSA pool's MachinePool is read at v1beta1 where v1beta2 is not served"
    create: {from: rosamachinepool, metadata: *unlabelled, spec: {version: 4.19.2}}
    unserved: [cluster.x-k8s.io/v1beta2]
    cluster:
      - {from: rosacontrolplane}
      - from: machinepool-rosa
        apiVersion: &v1beta1 cluster.x-k8s.io/v1beta1
        spec: {template: {spec: {infrastructureRef: {apiGroup: null, apiVersion: infrastructure.cluster.x-k8s.io/v1beta2}}}}
      - from: cluster-rosa
        apiVersion: *v1beta1
        spec: {controlPlaneRef: {apiGroup: null, apiVersion: controlplane.cluster.x-k8s.io/v1beta2}}
    expect: {deny: [pool-version-skew], mentions: [4.19.2, 4.18.5]}

  - name: "upgrade-risk: an acknowledgement left from an earlier upgrade earns a warning"
    old: {from: rosacontrolplane, spec: {versionGate: Acknowledge}}
    change: {spec: {version: 4.19.2}}
    expect: {warn: [upgrade-risk], mentions: [Acknowledge, "4.19"]}

  - name: "upgrade-risk: one that comes with the version is accepted"
    old: {from: rosacontrolplane}
    change: {spec: {version: 4.19.2, versionGate: Acknowledge}}
    expect: {quiet: true}

  - name: "version-gate: taking the acknowledgement from a pending upgrade earns a warning"
    old: {from: rosacontrolplane, spec: {version: 4.19.2, versionGate: Acknowledge}}
    change: {spec: {versionGate: WaitForAcknowledge}}
    expect: {warn: [version-gate]}
