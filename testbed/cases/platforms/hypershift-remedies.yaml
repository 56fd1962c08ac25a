# HyperShift's findings with their remedies applied, and the places where a denial would be wrong.
rules: [service-publishing, pool-settings, network-settings, cluster-settings, cluster-collision, address-plan, upgrade-risk, shared-identity, stranded-pool]

anchors:
  - &api {service: APIServer, servicePublishingStrategy: {type: LoadBalancer}}
  - &oauth {service: OAuthServer, servicePublishingStrategy: {type: Route}}
  - &konnectivity {service: Konnectivity, servicePublishingStrategy: {type: Route}}
  - &ignition {service: Ignition, servicePublishingStrategy: {type: Route}}
  - &api-route {service: APIServer, servicePublishingStrategy: {type: Route}}
  - &api-named {service: APIServer, servicePublishingStrategy: {type: Route, route: {hostname: api.example.com}}}
  - &api-30443 {service: APIServer, servicePublishingStrategy: {type: NodePort, nodePort: {address: 192.0.2.10, port: 30443}}}
  - &api-any-port {service: APIServer, servicePublishingStrategy: {type: NodePort, nodePort: {address: 192.0.2.10}}}
  - &usual {spec: {services: [*api, *oauth, *konnectivity, *ignition]}}
  - &aws {type: AWS, aws: {cloudProviderConfig: {vpc: vpc-0a1b}}}
  - &aws-pool {type: AWS, aws: {instanceType: m6i.large}}
  - &on-aws [{from: hostedcluster, spec: {platform: *aws}}]
  - &kubevirt {type: KubeVirt}
  - &v4_18_9 {image: "quay.io/openshift-release-dev/ocp-release:4.18.9-multi"}
  - &v4_19 {image: "quay.io/openshift-release-dev/ocp-release:4.19.2-multi"}
  - &v4_20 {image: "quay.io/openshift-release-dev/ocp-release:4.20.1-multi"}
  - &x86 {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-x86_64"}
  - &held {conditions: [{type: ClusterVersionUpgradeable, status: "False"}]}
  - &forced {annotations: {hypershift.openshift.io/force-upgrade-to: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}}
  - &unknown {image: "example.com/ocp:latest"}
  - &no-operator {releases: {checkOperator: false}}

cases:
  - name: a missing service
    create: {from: hostedcluster, spec: {services: [*api, *oauth, *konnectivity]}}
    expect: {deny: [service-publishing], mentions: ["spec.services: there is no entry for Ignition; add one, with the type Route or NodePort"]}
    remedies: [*usual]

  - name: an empty list of services is not an absent one
    create: {from: hostedcluster, spec: {services: []}}
    expect: {deny: [service-publishing], mentions: [APIServer, Konnectivity, Ignition, OAuthServer]}

  - name: an API server Route with no hostname
    create: {from: hostedcluster, spec: {services: [*api-route, *oauth, *konnectivity, *ignition]}}
    expect: {deny: [service-publishing], mentions: ["set route.hostname, or use the type LoadBalancer"]}
    remedies:
      - *usual
      - {spec: {services: [*api-named, *oauth, *konnectivity, *ignition]}}
      - {spec: {platform: {type: Azure, azure: {topology: Private}}}}
      - {spec: {platform: {type: GCP, gcp: {}}}}

  - name: one hostname on two services
    create:
      from: hostedcluster
      spec: {services: [*api-named, {service: OAuthServer, servicePublishingStrategy: {type: Route, route: {hostname: api.example.com}}}, *konnectivity, *ignition]}
    expect: {deny: [service-publishing], mentions: ["spec.services[0] has the hostname api.example.com too"]}
    remedies: [{spec: {services: [*api-named, *oauth, *konnectivity, *ignition]}}]

  - name: a disabled Ignition server holds no port
    create:
      from: hostedcluster
      spec: {services: [*api-30443, *oauth, *konnectivity, {service: Ignition, servicePublishingStrategy: {type: NodePort, nodePort: {port: 30443}}}]}
    expect: {deny: [service-publishing], mentions: [30443]}
    remedies: [{metadata: {annotations: {hypershift.openshift.io/disable-ignition-server: "true"}}}]

  - name: a node port outside the range only warns, even with the rule at deny
    settings: {rules: {all: deny}}
    create:
      from: hostedcluster
      spec: {services: [{service: APIServer, servicePublishingStrategy: {type: NodePort, nodePort: {port: 8443}}}, *oauth, *konnectivity, *ignition]}
    expect: {warn: [service-publishing]}
    remedies: [{spec: {configuration: {network: {serviceNodePortRange: 8000-32767}}}}]

  - name: a stored fault stays stored when its entry moves
    old: {from: hostedcluster, spec: {platform: {type: IBMCloud}, services: [*api-route, *oauth, *konnectivity, *ignition]}}
    change: {spec: {services: [*oauth, *konnectivity, *ignition, *api-route]}}
    expect: {quiet: true}

  - name: a name that is too long
    create: {from: hostedcluster, metadata: {name: payments-production-europe-west-primary-blue-01234567890}}
    expect: {deny: [cluster-settings], mentions: [shorten the name by 2]}
    remedies: [{metadata: {name: payments-production-europe-west-primary-blue-012345678}}]

  - name: a platform with no block
    create: {from: hostedcluster, spec: {platform: {type: Agent}}}
    expect: {deny: [cluster-settings], mentions: [spec.platform.agent]}
    remedies: [{spec: {platform: {agent: {agentNamespace: agents}}}}]

  - name: AWS with no cloudProviderConfig
    create: {from: hostedcluster, spec: {platform: {type: AWS, aws: {region: us-east-1}}}}
    expect: {deny: [cluster-settings], mentions: [spec.platform.aws.cloudProviderConfig]}
    remedies: [{spec: {platform: *aws}}]

  - name: an AWS cluster that has its security group needs none
    audit: {from: hostedcluster, spec: {platform: {type: AWS, aws: {region: us-east-1}}}, status: {platform: {aws: {defaultWorkerSecurityGroupID: sg-0a1b}}}}
    expect: {quiet: true}

  - name: a stray aws block on another platform is not read
    create: {from: hostedcluster, spec: {platform: {aws: {region: us-east-1}}}}
    expect: {quiet: true}

  - name: a pull secret with no name
    create: {from: hostedcluster, spec: {pullSecret: {name: ""}}}
    expect: {deny: [cluster-settings], mentions: [spec.pullSecret.name]}
    remedies: [{spec: {pullSecret: {name: pull}}}]

  - name: only the new bad label is named
    old: {from: hostedcluster, spec: {labels: {owner: Team Blue}}}
    change: {spec: {labels: {cost centre: "7"}}}
    expect: {deny: [cluster-settings], mentions: [cost centre], hides: [Team Blue]}
    remedies: [{spec: {labels: {cost centre: null, example.com/cost-centre: "7"}}}]

  - name: a pool on another platform
    create: {from: nodepool, spec: {platform: {type: Agent}}}
    cluster: *on-aws
    expect: {deny: [pool-settings], mentions: [use AWS]}
    remedies: [{spec: {platform: *aws-pool}}]

  - name: on a dry run that only warns
    dryRun: true
    create: {from: nodepool, spec: {platform: {type: Agent}}}
    cluster: *on-aws
    expect: {warn: [pool-settings]}

  - name: a replace with no strategy
    create: {from: nodepool, spec: {management: {replace: {}}}}
    cluster: [{from: hostedcluster}]
    expect: {deny: [pool-settings], mentions: ["add strategy: OnDelete"]}
    remedies: [{spec: {management: {replace: null}}}, {spec: {management: {replace: {strategy: OnDelete}}}}]

  - name: a rolling update with no settings
    create: {from: nodepool, spec: {management: {replace: {strategy: RollingUpdate}}}}
    cluster: [{from: hostedcluster}]
    expect: {deny: [pool-settings], mentions: [rollingUpdate]}
    remedies: [{spec: {management: {replace: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}}}}]

  - name: a timeout in days is given in hours
    create: {from: nodepool, spec: {nodeVolumeDetachTimeout: 2d}}
    cluster: [{from: hostedcluster}]
    expect: {deny: [pool-settings], mentions: [use 48h]}
    remedies: [{spec: {nodeVolumeDetachTimeout: 48h}}]

  - name: a node label's key of 32 characters
    create: {from: nodepool, spec: {platform: *aws-pool, nodeLabels: {dedicated-to-payments-processing: "true"}}}
    cluster: *on-aws
    expect: {deny: [pool-settings], mentions: [spec.nodeLabels, 31]}
    remedies:
      - {spec: {nodeLabels: {dedicated-to-payments-processing: null, example.com/dedicated-to-payments-processing: "true"}}}
      - {spec: {platform: {type: None}}}

  - name: an octet with a leading zero
    create: {from: hostedcluster, spec: {networking: {machineNetwork: [{cidr: 010.0.0.0/16}]}}}
    expect: {deny: [network-settings]}
    remedies: [{spec: {networking: {machineNetwork: [{cidr: 10.0.0.9/16}]}}}]

  - name: a cluster network no wider than a node's subnet
    create: {from: hostedcluster, spec: {networking: {clusterNetwork: [{cidr: 10.132.0.0/24}]}}}
    expect: {deny: [network-settings], mentions: [from 25 to 30]}
    remedies:
      - {spec: {networking: {clusterNetwork: [{cidr: 10.132.0.0/24, hostPrefix: 25}]}}}
      - {spec: {networking: {clusterNetwork: [{cidr: 10.132.0.0/24, hostPrefix: 30}]}}}
      - {spec: {networking: {networkType: Other}}}

  - name: a hostPrefix above 30
    create: {from: hostedcluster, spec: {networking: {clusterNetwork: [{cidr: 10.132.0.0/14, hostPrefix: 31}]}}}
    expect: {deny: [network-settings], mentions: [use 23]}
    remedies: [{spec: {networking: {clusterNetwork: [{cidr: 10.132.0.0/14, hostPrefix: 23}]}}}]

  - name: a node port that is taken
    create: {from: hostedcluster, spec: {services: [*api-30443, *oauth, *konnectivity, *ignition]}}
    cluster: [{from: hostedcluster, metadata: {name: stage}, spec: {infraID: stage, services: [*api-30443, *oauth, *konnectivity, *ignition]}}]
    expect: {deny: [cluster-collision], mentions: [HostedCluster stage]}
    remedies: [{spec: {services: [*api-any-port, *oauth, *konnectivity, *ignition]}}, {spec: {platform: {type: IBMCloud}}}]

  - name: with a signing key of its own, a shared infraID only warns
    create: {from: hostedcluster, spec: {platform: *aws, serviceAccountSigningKey: {name: key}}}
    cluster: [{from: hostedcluster, metadata: {name: stage}, spec: {platform: *aws}}]
    expect: {warn: [shared-identity]}
    remedies: [{spec: {infraID: null}}]

  - name: a restored cluster's collision only warns
    create: {from: hostedcluster, metadata: {labels: {velero.io/restore-name: r}}, spec: {platform: *aws}}
    cluster: [{from: hostedcluster, metadata: {name: stage}, spec: {platform: *aws}}]
    expect: {warn: [cluster-collision]}

  - name: from 4.20 the override is offered
    create: {from: hostedcluster, spec: {release: *v4_20, networking: {machineNetwork: [{cidr: 100.88.4.0/24}]}}}
    expect: {warn: [address-plan], mentions: [ipv4.internalTransitSwitchSubnet]}
    remedies: [{spec: {operatorConfiguration: {clusterNetworkOperator: {ovnKubernetesConfig: {ipv4: {internalTransitSwitchSubnet: 100.99.0.0/16}}}}}}]

  - name: below 4.20 it does not count, and is not offered
    create:
      from: hostedcluster
      spec:
        networking: {machineNetwork: [{cidr: 100.64.4.0/24}]}
        operatorConfiguration: {clusterNetworkOperator: {ovnKubernetesConfig: {ipv4: {internalJoinSubnet: 100.99.0.0/16}}}}
    expect: {warn: [address-plan], hides: [internalJoinSubnet]}

  - name: on KubeVirt the join subnet is never advised
    create: {from: hostedcluster, spec: {release: *v4_20, platform: *kubevirt, networking: &on-100-66 {clusterNetwork: [{cidr: 100.66.0.0/16}]}}}
    expect: {deny: [network-overlap], hides: [internalJoinSubnet]}
    remedies: [{spec: {networking: {clusterNetwork: [{cidr: 10.132.0.0/14}]}}}]

  - name: a running KubeVirt guest keeps its ranges through an upgrade
    old: {from: hostedcluster, spec: {release: *v4_19, platform: *kubevirt, networking: *on-100-66}, status: {version: {desired: {version: 4.19.2}, history: null}}}
    change: {spec: {release: *v4_20}}
    expect: {quiet: true}

  - name: an unknown release matters only where a range depends on it
    settings: *no-operator
    create: {from: hostedcluster, spec: {release: *unknown, platform: *kubevirt, networking: *on-100-66}}
    expect: {warn: [network-overlap, address-plan], mentions: [not checked]}
    remedies: [{spec: {networking: {clusterNetwork: [{cidr: 10.132.0.0/14}]}}}]

  - name: a guest on the management cluster's pods
    create: {from: hostedcluster, spec: {platform: *kubevirt, networking: {clusterNetwork: [{cidr: 10.128.0.0/14}]}}}
    cluster: [{apiVersion: config.openshift.io/v1, kind: Network, metadata: {name: cluster}, spec: {clusterNetwork: [{cidr: 10.128.0.0/14}]}}]
    expect: {warn: [address-plan], mentions: ["the management cluster's pods"]}
    remedies: [{spec: {networking: {clusterNetwork: [{cidr: 10.132.0.0/14}]}}}]

  - name: a management cluster that is not OpenShift says nothing
    create: {from: hostedcluster, spec: {platform: *kubevirt}}
    unserved: [config.openshift.io/v1]
    expect: {quiet: true}

  - name: more nodes than subnets
    create: {from: nodepool, spec: {replicas: 9}}
    cluster: [{from: hostedcluster, spec: {networking: {clusterNetwork: [{cidr: 10.132.0.0/20}]}}}]
    expect: {warn: [address-plan], mentions: [spec.replicas]}
    remedies: [{spec: {replicas: 8}}]

  - name: with no offer on the target's minor, a patch is the first step
    old:
      from: hostedcluster
      spec: {channel: stable-4.19}
      status:
        conditions: [{type: ClusterVersionRetrievedUpdates, status: "True"}]
        version: {availableUpdates: [{version: 4.18.9}, {version: 4.18.7}]}
    change: {spec: {release: *v4_19}}
    expect: {warn: [upgrade-risk], mentions: [upgrade to 4.18.9 first]}
    remedies: [{spec: {release: *v4_18_9}}]

  - name: a leftover force annotation, with a new controlPlaneRelease
    old: {from: hostedcluster, metadata: *forced, status: *held}
    change: {spec: {controlPlaneRelease: *v4_18_9}}
    expect: {deny: [cluster-upgradeable]}
    remedies:
      - {metadata: {annotations: null}}
      - {metadata: {annotations: {hypershift.openshift.io/force-upgrade-to: "quay.io/openshift-release-dev/ocp-release:4.18.9-multi"}}}

  - name: a control plane that never reported is not held by it
    old: {from: hostedcluster, metadata: *forced, status: {<<: *held, version: null}}
    change: {spec: {release: *v4_18_9}}
    expect: {quiet: true}

  - name: a move to one architecture
    old: {from: hostedcluster}
    change: {spec: {release: *x86}}
    cluster: [{from: nodepool, spec: {arch: arm64}}]
    expect: {deny: [pool-architecture]}
    remedies: [{spec: {release: *v4_18_9}}]

  - name: an upgrade within one architecture is not judged on its pools
    old: {from: hostedcluster, spec: {release: *x86}, status: {payloadArch: AMD64}}
    change: {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.9-x86_64"}}}
    cluster: [{from: nodepool, spec: {arch: arm64}}]
    expect: {quiet: true}

  - name: a PowerVS pool may stay at the default architecture
    create: {from: nodepool, spec: {platform: {type: PowerVS, powervs: {}}}}
    cluster: [{from: hostedcluster, spec: {platform: {type: PowerVS}}, status: {payloadArch: PPC64LE}}]
    expect: {quiet: true}

  - name: a minor above 4.23 is called 5.1
    create: {from: nodepool}
    cluster: [{from: hostedcluster, metadata: {annotations: {cluster-lifecycle-policy/minimum-kubelet-version: 1.37.0}}}]
    expect: {deny: [minimum-kubelet-version], mentions: ["5.1"], hides: ["4.24"]}
