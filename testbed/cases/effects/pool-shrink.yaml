# A dropped `replicas` that takes a pool to none or one.
rules: [pool-shrink]
anchors:
  - &drop {spec: {replicas: null}}
  - &min {cluster.x-k8s.io/cluster-api-autoscaler-node-group-min-size: "2"}
  - &range {<<: *min, cluster.x-k8s.io/cluster-api-autoscaler-node-group-max-size: "9"}
  - &topology
    from: cluster-kubeadm
    spec: {topology: {classRef: {name: basic}, version: v1.33.1, workers: {machineDeployments: [{name: batch, class: worker, replicas: 6}]}}}
cases:
  - name: a NodePool that loses its replicas falls to no nodes
    old: {from: nodepool}
    change: {spec: {replicas: null}}
    expect: {warn: [pool-shrink], mentions: [spec.replicas]}
  - name: unless it gains autoScaling
    old: {from: nodepool}
    change: {spec: {replicas: null, autoScaling: {min: 2, max: 5}}}
    expect: {quiet: true}
  - name: scaling to zero on purpose is quiet
    old: {from: nodepool}
    change: {spec: {replicas: 0}}
    expect: {quiet: true, lookups: 0}
  - name: a topology's worker that loses its replicas may fall to one
    old: *topology
    change: {spec: {topology: {workers: {machineDeployments: [{name: batch, replicas: null}]}}}}
    expect: {warn: [pool-shrink], mentions: [batch]}
  - name: unless it has the autoscaler's range
    old: *topology
    change: {spec: {topology: {workers: {machineDeployments: [{name: batch, replicas: null, metadata: {annotations: *range}}]}}}}
    expect: {quiet: true}
  - name: a topology's control plane may fall to one
    old: {from: cluster-kubeadm, spec: {topology: {classRef: {name: basic}, version: v1.33.1, controlPlane: {replicas: 3}}}}
    change: {spec: {topology: {controlPlane: null}}}
    expect: {warn: [pool-shrink], mentions: [spec.topology.controlPlane.replicas], lookups: 0}
  - name: a NodePool that loses its autoScaling falls to no nodes too
    old: {from: nodepool, spec: {replicas: null, autoScaling: {min: 2, max: 5}}}
    change: {spec: {autoScaling: null}}
    expect: {warn: [pool-shrink], mentions: [3 nodes]}
    remedies: [{spec: {replicas: 3}}]
  - name: a NodePool with no nodes has none to lose
    old: {from: nodepool, spec: {replicas: 0}}
    change: *drop
    expect: {quiet: true}
  - name: a MachineDeployment falls to one machine, and one annotation does not stop that
    old: {from: machinedeployment, metadata: {annotations: *min}}
    change: *drop
    expect: {warn: [pool-shrink], mentions: [from 2 machines to one], lookups: 0}
    remedies: [{metadata: {annotations: *range}}]
  - name: a MachineDeployment of one machine stays as it is
    old: {from: machinedeployment, spec: {replicas: 1}}
    change: *drop
    expect: {quiet: true}
  - name: a MachinePool falls to one machine, unless the cloud decides its size
    old: {from: machinepool}
    change: *drop
    expect: {warn: [pool-shrink]}
    remedies: [{metadata: {annotations: {cluster.x-k8s.io/replicas-managed-by: external-autoscaler}}}]
  - name: a KubeadmControlPlane falls to one machine
    old: {from: kubeadmcontrolplane}
    change: *drop
    expect: {warn: [pool-shrink], mentions: [the control plane falls from 3 machines]}
