# Changes to a cluster that replace its pools' nodes.
rules: [node-rollout]
anchors:
  - &agent {type: Agent, agent: {agentNamespace: hosts}}
  - &cluster {from: hostedcluster, spec: {platform: *agent}}
  - &pool {from: nodepool, spec: {platform: {type: Agent}}}
  - &proxy {proxy: {httpsProxy: "http://proxy.example.com:3128"}}
  - &secret {spec: {pullSecret: {name: other}}}
  - &patch {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.20-multi"}}}
  - &next {release: {image: "quay.io/openshift-release-dev/ocp-release:5.0.1-multi"}}
  - &profile {spec: {configuration: {apiServer: {tlsSecurityProfile: {type: Modern, modern: {}}}}}}
cases:
  - name: a new name for the pull secret warns that every node is replaced
    old: *cluster
    change: {spec: {pullSecret: {name: prod-pull-secret-9k2f7}}}
    cluster: [*pool, {<<: *pool, metadata: {name: prod-gpu}, status: {replicas: 4}, spec: {platform: {type: Agent}, replicas: 4}}]
    expect: {warn: [node-rollout], mentions: [spec.pullSecret, 7 nodes]}
  - name: so does one more noProxy entry
    old: {from: hostedcluster, spec: {platform: *agent, configuration: {proxy: {httpsProxy: "http://proxy.example.com:3128", noProxy: .a.example.com}}}}
    change: {spec: {configuration: {proxy: {noProxy: ".a.example.com,.b.example.com"}}}}
    cluster: [*pool]
    expect: {warn: [node-rollout], mentions: [spec.configuration.proxy]}
  - name: so does a new mirror
    old: *cluster
    change: {spec: {imageContentSources: [{source: quay.io/a, mirrors: [mirror.example.com/a]}]}}
    cluster: [*pool]
    expect: {warn: [node-rollout]}
  - name: a cluster with no pools has nothing to roll
    old: *cluster
    change: {spec: {pullSecret: {name: other}}}
    expect: {quiet: true}
  - name: HyperShift touches no node of the platform None
    old: {from: hostedcluster}
    change: {spec: {pullSecret: {name: other}}}
    cluster: [{from: nodepool}]
    expect: {quiet: true}
  - name: the scheduler's profile rolls nothing
    old: *cluster
    change: {spec: {configuration: {scheduler: {profile: HighNodeUtilization}}}}
    cluster: [*pool]
    expect: {quiet: true, lookups: 0}
  - name: whoever edits a pool expects it to roll
    old: *pool
    change: {spec: {config: [{name: chrony}]}}
    cluster: [*cluster]
    expect: {quiet: true}

  - name: a trust bundle rolls every pool
    old: *cluster
    change: {spec: {additionalTrustBundle: {name: roots}}}
    cluster: [*pool]
    expect: {warn: [node-rollout], mentions: [spec.additionalTrustBundle.name, 3 nodes, prod-workers]}
  - name: so does a blocked registry
    old: *cluster
    change: {spec: {configuration: {image: {registrySources: {blockedRegistries: [example.com]}}}}}
    cluster: [*pool]
    expect: {warn: [node-rollout], mentions: [spec.configuration.image]}
  - name: empty values are the same as none
    old: *cluster
    change: {spec: {imageContentSources: [], configuration: {image: {}, proxy: {noProxy: "", trustedCA: {name: ""}}}}}
    cluster: [*pool]
    expect: {quiet: true, lookups: 0}
  - name: another Secret may hold the same SSH key, so that never denies
    old: *cluster
    change: {spec: {sshKey: {name: other}}}
    settings: {rules: {node-rollout: deny}}
    cluster: [*pool]
    expect: {warn: [node-rollout], mentions: [spec.sshKey.name, may replace 3 nodes]}
  - name: a certain roll can be denied
    old: *cluster
    change: *secret
    settings: {rules: {node-rollout: deny}}
    cluster: [*pool]
    expect: {deny: [node-rollout]}
  - name: an upgrade of the control plane rolls nothing
    old: *cluster
    change: *patch
    cluster: [*pool]
    expect: {}
  - name: but behind a proxy it may
    old: {from: hostedcluster, spec: {platform: *agent, configuration: *proxy}}
    change: *patch
    cluster: [*pool]
    expect: {warn: [node-rollout], mentions: [spec.release.image, may replace 3 nodes]}
  - name: a TLS profile does not reach nodes before 4.23
    old: *cluster
    change: *profile
    cluster: [*pool]
    expect: {quiet: true, lookups: 0}
  - name: from 4.23 it reaches the pools that are that new
    old: {from: hostedcluster, spec: {platform: *agent, <<: *next}}
    change: *profile
    cluster: [*pool, {from: nodepool, metadata: {name: prod-new}, spec: {platform: {type: Agent}, replicas: 5, <<: *next}}]
    expect: {warn: [node-rollout], mentions: [5 nodes, prod-new], hides: [prod-workers]}
  - name: a pool that is updated in place restarts its nodes
    old: *cluster
    change: *secret
    cluster: [{from: nodepool, spec: {platform: {type: Agent}, management: {upgradeType: InPlace}}}]
    expect: {warn: [node-rollout], mentions: [drain and restart 3 nodes]}
  - name: a pool that waits for its machines to be deleted does not roll
    old: *cluster
    change: *secret
    cluster: [{from: nodepool, spec: {platform: {type: Agent}, management: {replace: {strategy: OnDelete}}}}]
    expect: {quiet: true}
  - name: nor does a pool with no nodes, or another cluster's
    old: *cluster
    change: *secret
    cluster:
      - {from: nodepool, spec: {platform: {type: Agent}, replicas: 0}}
      - {from: nodepool, metadata: {name: dev-workers}, spec: {platform: {type: Agent}, clusterName: dev}}
    expect: {quiet: true}
  - name: an autoscaled pool counts at the size in its status
    old: *cluster
    change: *secret
    cluster: [{from: nodepool, spec: {platform: {type: Agent}, replicas: null, autoScaling: {min: 2, max: 20}}, status: {replicas: 11}}]
    expect: {warn: [node-rollout], mentions: [11 nodes]}
  - name: pools that cannot be listed leave it unchecked
    old: *cluster
    change: *secret
    outage: [NodePool]
    expect: {warn: [node-rollout], mentions: [not checked]}
