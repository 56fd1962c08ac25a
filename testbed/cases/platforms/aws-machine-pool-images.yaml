# An AWSMachinePool is judged by the version and the control plane of the MachinePool that refers to it.
rules: [node-image]
cases:
  - name: an AWSMachinePool may not look up Amazon Linux 2 for a worker on 1.33
    create: {from: awsmachinepool, spec: {awsLaunchTemplate: {ami: {eksLookupType: AmazonLinux}}}}
    cluster:
      - {from: machinepool, spec: {template: {spec: {infrastructureRef: {kind: AWSMachinePool, name: web-pool-0}}}}}
      - {from: cluster-eks}
      - {from: awsmanagedcontrolplane}
    expect: {deny: [node-image], mentions: [eksLookupType]}
