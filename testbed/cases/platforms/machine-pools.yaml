rules: [pool-version-skew]

cases:
  - name: a MachinePool ahead of its KubeadmControlPlane is warned
    create:
      from: machinepool
      spec:
        clusterName: web
        template: {spec: {clusterName: web, version: v1.34.0, infrastructureRef: {kind: AWSMachinePool}}}
    cluster: [{from: cluster-kubeadm}, {from: kubeadmcontrolplane}]
    expect: {warn: [pool-version-skew], mentions: [1.34, 1.33]}
