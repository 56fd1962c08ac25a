# Deletions at admission. The checker's side of the rule is tested in engine/src/judge/deletions.rs.
rules: [deletion-guard, skip]
anchors:
  - &protected {labels: {cluster-lifecycle-policy/protect: "true"}}
  - &adopted {labels: {cluster-lifecycle-policy/protect: "true", cluster.x-k8s.io/cluster-name: web}}
  - &going {deletionTimestamp: "2026-06-01T00:00:00Z"}
  - &waived {cluster-lifecycle-policy/skip: deletion-guard}
  - &denied {deny: [deletion-guard]}
  - &untouched {quiet: true, lookups: 0}
  - &topology
    from: cluster-kubeadm
    spec:
      topology:
        classRef: {name: basic}
        version: v1.33.1
        workers:
          machineDeployments: [{name: batch, class: worker, replicas: 6}]
          machinePools: [{name: database, class: worker, replicas: 3, metadata: *protected}]
  - &without-batch {topology: {workers: {machineDeployments: []}}}
  - &without-database {topology: {workers: {machinePools: null}}}
cases:
  # What is protected
  - name: a protected HostedCluster may not be deleted
    operation: DELETE
    old: {from: hostedcluster, metadata: *protected}
    expect: {deny: [deletion-guard], mentions: [cluster-lifecycle-policy/protect, prod], lookups: 0}
  - name: a protected Cluster may not be deleted, whatever its finalizers
    operation: DELETE
    old: {from: cluster-kubeadm, metadata: {<<: *protected, finalizers: [cluster.cluster.x-k8s.io]}}
    expect: *denied
  - name: a protected Namespace may not be deleted
    operation: DELETE
    old: &namespace {apiVersion: v1, kind: Namespace, metadata: {name: clusters, <<: *protected}}
    expect: {deny: [deletion-guard], mentions: [everything in it], lookups: 0}
  - name: a protected NodePool of a cluster that stays may not be deleted
    operation: DELETE
    old: {from: nodepool, metadata: *protected}
    cluster: [{from: hostedcluster}]
    expect: {deny: [deletion-guard], lookups: 1}
  - name: a protected MachineDeployment may not be deleted
    operation: DELETE
    old: {from: machinedeployment, metadata: *protected}
    cluster: [{from: cluster-kubeadm}]
    expect: *denied
  - name: a protected MachinePool may not be deleted
    operation: DELETE
    old: {from: machinepool, metadata: *protected, spec: {clusterName: web}}
    cluster: [{from: cluster-kubeadm}]
    expect: *denied
  - name: a protected AWSMachinePool may not be deleted
    operation: DELETE
    old: {from: awsmachinepool, metadata: *adopted}
    cluster: [{from: cluster-kubeadm}]
    expect: *denied
  - name: a protected ROSAMachinePool may not be deleted
    operation: DELETE
    old: {from: rosamachinepool, metadata: *adopted}
    cluster: [{from: cluster-kubeadm}]
    expect: *denied
  - name: a protected KubeadmControlPlane may not be deleted
    operation: DELETE
    old: {from: kubeadmcontrolplane, metadata: *adopted}
    cluster: [{from: cluster-kubeadm}]
    expect: *denied
  - name: a protected EKS control plane may not be deleted where Cluster API serves only v1beta1
    operation: DELETE
    old: {from: awsmanagedcontrolplane, metadata: *adopted}
    cluster: [{from: cluster-kubeadm-v1beta1}]
    unserved: [cluster.x-k8s.io/v1beta2]
    expect: {deny: [deletion-guard], hides: [may be being deleted]}
  - name: a protected ROSAControlPlane that names no cluster may not be deleted
    operation: DELETE
    old: {from: rosacontrolplane, metadata: {labels: {cluster-lifecycle-policy/protect: "true", cluster.x-k8s.io/cluster-name: null}}}
    expect: {deny: [deletion-guard], lookups: 0}
  - name: a dry run of the deletion is refused too
    operation: DELETE
    dryRun: true
    old: {from: hostedcluster, metadata: *protected}
    expect: *denied
  - name: a restore mark excuses no deletion
    operation: DELETE
    old: {from: hostedcluster, metadata: {labels: {cluster-lifecycle-policy/protect: "true", velero.io/restore-name: march}}}
    expect: *denied
  - name: a pool stays protected while its cluster cannot be read
    operation: DELETE
    old: {from: nodepool, metadata: *protected}
    forbidden: [HostedCluster]
    expect: {deny: [deletion-guard], mentions: [needs RBAC]}
  - name: the deletion of its Namespace does not take a protected cluster
    operation: DELETE
    user: {username: "system:serviceaccount:kube-system:namespace-controller"}
    old: {from: hostedcluster, metadata: *protected}
    expect: *denied

  # What is not
  - name: a cluster with no label is deleted as before
    operation: DELETE
    old: {from: hostedcluster}
    expect: *untouched
  - name: a pool with the label "false" is deleted with no lookup
    operation: DELETE
    old: {from: nodepool, metadata: {labels: {cluster-lifecycle-policy/protect: "false"}}}
    expect: *untouched
  - name: the label means nothing on a machine
    operation: DELETE
    old: {from: awsmachine, metadata: *protected}
    expect: *untouched
  - name: the write of a protected Namespace is not judged
    create: *namespace
    settings: {onUnverified: deny}
    expect: *untouched
  - name: a label that cannot be read is unverified
    operation: DELETE
    old: {from: hostedcluster, metadata: {labels: {cluster-lifecycle-policy/protect: true}}}
    expect: {warn: [deletion-guard], mentions: [not checked]}
  - name: the rule can be set to warn
    operation: DELETE
    old: {from: hostedcluster, metadata: *protected}
    settings: {rules: {all: warn}}
    expect: {warn: [deletion-guard]}
  - name: an ignored rule looks nothing up
    operation: DELETE
    old: {from: nodepool, metadata: *protected}
    settings: {rules: {deletion-guard: ignore}}
    expect: *untouched

  # Waivers
  - name: a waiver that names the rule lets a cluster go
    operation: DELETE
    old: &waived-cluster {from: hostedcluster, metadata: {<<: *protected, annotations: *waived}}
    expect: {warn: [deletion-guard], mentions: [skipped]}
  - name: the stored waiver counts for someone who may not set one
    operation: DELETE
    old: *waived-cluster
    settings: {skip: {users: [release-bot]}}
    expect: {warn: [deletion-guard]}
  - name: the waiver all does not cover a deletion
    operation: DELETE
    old: {from: hostedcluster, metadata: {<<: *protected, annotations: {cluster-lifecycle-policy/skip: all}}}
    expect: {deny: [deletion-guard], mentions: [all does not cover it]}
  - name: an expired waiver lets nothing go
    operation: DELETE
    old: {from: hostedcluster, metadata: {<<: *protected, annotations: {<<: *waived, cluster-lifecycle-policy/skip-until: "2020-01-31"}}}
    expect: {deny: [deletion-guard], warn: [skip], mentions: [has passed]}
  - name: where the rule may not be waived, the denial does not offer that
    operation: DELETE
    old: *waived-cluster
    settings: {skip: {forbiddenRules: [deletion-guard]}}
    expect: {deny: [deletion-guard], warn: [skip], hides: [or waive, To waive]}

  # Deletes that must go through
  - name: clusterctl move may delete what it has moved
    operation: DELETE
    old: {from: cluster-kubeadm, metadata: {<<: *protected, annotations: {clusterctl.cluster.x-k8s.io/delete-for-move: ""}}}
    settings: {skip: {users: [release-bot]}}
    expect: *untouched
  - name: clusterctl move may replace the annotations with its mark
    old: {from: cluster-kubeadm, metadata: {<<: *protected, annotations: {<<: *waived, cluster-lifecycle-policy/skip-until: "2999-01-31"}}}
    change:
      metadata:
        annotations: {cluster-lifecycle-policy/skip: null, cluster-lifecycle-policy/skip-until: null, clusterctl.cluster.x-k8s.io/delete-for-move: ""}
    settings: {skip: {users: [release-bot], maxDays: 30}}
    expect: *untouched
  - name: a deletion that has begun may be repeated
    operation: DELETE
    old: {from: hostedcluster, metadata: {<<: [*protected, *going]}}
    expect: *untouched
  - name: a protected pool does not hold up its cluster's teardown
    operation: DELETE
    old: {from: nodepool, metadata: *protected}
    cluster: [{from: hostedcluster, metadata: *going}]
    cached: [{from: hostedcluster}]
    expect: {quiet: true}
  - name: a protected control plane does not hold up its Cluster's teardown
    operation: DELETE
    old: {from: kubeadmcontrolplane, metadata: *adopted}
    cluster: [{from: cluster-kubeadm, metadata: *going}]
    expect: {quiet: true}
  - name: a protected pool may follow a cluster that is gone
    operation: DELETE
    old: {from: machinedeployment-v1beta1, metadata: *protected}
    expect: {quiet: true}
  - name: the garbage collector is let through, whatever the settings list
    operation: DELETE
    user: {username: "system:serviceaccount:kube-system:generic-garbage-collector"}
    old: {from: machinedeployment, metadata: *protected}
    settings: {deletionGuard: {controllers: []}}
    expect: *untouched
  - name: the AWS provider may delete the MachinePools of a ROSA cluster
    operation: DELETE
    user: &aws-provider {username: "system:serviceaccount:capa-system:capa-controller-manager"}
    old: {from: machinepool-rosa, metadata: *protected}
    expect: *untouched
  - name: a controller with another account is let through once it is listed
    operation: DELETE
    user: {username: "system:serviceaccount:cattle-capi-system:capi-manager"}
    old: {from: machinedeployment, metadata: *protected}
    settings: &other-controllers {deletionGuard: {controllers: ["system:serviceaccount:cattle-capi-system:capi-manager"]}}
    expect: *untouched
  - name: the list replaces the usual controllers
    operation: DELETE
    user: *aws-provider
    old: {from: cluster-kubeadm, metadata: *protected}
    settings: *other-controllers
    expect: *denied

  # A topology's workers
  - name: a worker that leaves the topology earns a warning
    old: *topology
    change: {spec: *without-batch}
    expect: {warn: [deletion-guard], mentions: [batch], hides: [database], lookups: 0}
  - name: it only warns in a protected Cluster too
    old: {<<: *topology, metadata: *protected}
    change: {spec: *without-batch}
    expect: {warn: [deletion-guard]}
  - name: a worker that joins the topology is quiet
    old: *topology
    change: {spec: {topology: {workers: {machineDeployments: [{name: gpu, class: worker, replicas: 1}]}}}}
    expect: {quiet: true}
  - name: a protected worker may not leave the topology
    old: *topology
    change: {spec: *without-database}
    expect: {deny: [deletion-guard], mentions: [database, machinePools]}
  - name: a waiver in the same update does not let a protected worker go
    old: *topology
    change: {metadata: {annotations: *waived}, spec: *without-database}
    expect: *denied
  - name: a waiver that was stored before does
    old: {<<: *topology, metadata: {annotations: *waived}}
    change: {spec: *without-database}
    expect: {warn: [deletion-guard], mentions: [skipped]}
  - name: workers that cannot be read are unverified
    old: *topology
    change: {spec: {topology: {workers: {machinePools: none}}}}
    expect: {warn: [deletion-guard], mentions: [not checked]}
