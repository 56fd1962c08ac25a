# When the policy may list, and what it says when it may not.
rules: [stranded-pool, cluster-collision, shared-identity, pool-version-skew, network-settings]

anchors:
  - &stranding
    old: {from: hostedcluster}
    change: {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.19.2-multi"}}}
    cluster: [{from: nodepool, status: {version: 4.15.11}}]
  - &twin {create: {from: hostedcluster}, cluster: [{from: hostedcluster, metadata: {name: stage}}]}
  - &own system:serviceaccount:policies:server
  - &strict {onUnverified: deny}

cases:
  - name: an account that cannot list is told the verb
    <<: *stranding
    getOnly: [NodePool]
    expect: {warn: [stranded-pool], mentions: [RBAC to list]}

  - name: where can_i fails, a namespace is still listed
    <<: *stranding
    forbidden: [SubjectAccessReview]
    expect: {deny: [stranded-pool]}

  - name: where the server has another account, a namespace is still listed
    <<: *stranding
    account: *own
    expect: {deny: [stranded-pool]}

  - name: the setting names that account
    <<: *stranding
    account: *own
    settings: {lookups: {serviceAccount: *own}}
    getOnly: [NodePool]
    expect: {warn: [stranded-pool], mentions: [RBAC to list]}

  - name: where can_i fails, nothing is listed across namespaces
    <<: *twin
    outage: [SubjectAccessReview]
    expect: {quiet: true}

  - name: nor where the server has another account, and the audit says so
    audit: {from: hostedcluster}
    cluster: [{from: hostedcluster, metadata: {name: stage}}]
    account: *own
    expect: {warn: [cluster-collision, shared-identity], mentions: [lookups.serviceAccount]}

  - name: with that account in the setting, all namespaces are listed
    <<: *twin
    account: *own
    settings: {lookups: {serviceAccount: *own}}
    expect: {warn: [shared-identity], mentions: [stage]}

  - name: an outage leaves a collision unverified
    <<: *twin
    outage: [HostedCluster]
    expect: {warn: [cluster-collision, shared-identity], mentions: [not checked]}

  - name: a bare account name is refused
    settings: {lookups: {serviceAccount: policy-server}}
    expect: {invalid: true, mentions: [lookups.serviceAccount, "system:serviceaccount:"]}

  - name: a missing grant for workers is a gap like any other
    settings: *strict
    old: {from: cluster}
    change: {spec: {topology: {version: v1.34.1}}}
    forbidden: [MachineDeployment, MachinePool]
    expect: {deny: [stranded-pool], mentions: [RBAC]}

  - name: so is one for ROSANetworks
    settings: *strict
    create: {from: rosacontrolplane-planned, spec: {rosaNetworkRef: {name: shop-network}}}
    forbidden: [ROSANetwork]
    expect: {deny: [network-settings], mentions: [RBAC]}

  - name: a missing grant for a control plane never denies, since an install may leave its kind out
    settings: *strict
    create: {from: machinepool}
    cluster: [{from: cluster-eks}, {from: awsmanagedcontrolplane}]
    forbidden: [AWSManagedControlPlane]
    expect: {warn: [pool-version-skew], mentions: [RBAC]}

  - name: rules.all sets every rule that is not named
    settings: {rules: {all: warn, upgrade-path: deny}}
    old: {from: hostedcluster}
    change: {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:5.0.1-multi"}}}
    cluster: [{from: nodepool, status: {version: 4.15.11}}]
    expect: {deny: [upgrade-path], warn: [stranded-pool], mentions: [one minor at a time, on this HostedCluster], hides: ["4.20"]}

  - name: checkOperator turns the ConfigMap's lookup off
    settings: {releases: {checkOperator: false}}
    create: {from: hostedcluster}
    without: [ConfigMap]
    expect: {quiet: true}

  - name: none in the list of gates gates nothing
    settings: {versionGate: {minors: [none]}}
    old: {from: rosacontrolplane}
    change: {spec: {version: 4.19.2}}
    expect: {quiet: true}
