# `make generate` writes this file from engine/src/platforms/*/policies.rs. It has each platform's
# policies. engine/src/model/policies.rs explains the fields.

aws:
  aws:
    judges: [AWSMachine, AWSMachineTemplate]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: []
    lists: []
  aws-machine-pools:
    judges: [AWSMachinePool]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: []
    lists: []

cluster-api:
  clusters:
    judges: [Cluster]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: []
    lists: [Cluster, MachineDeployment, MachinePool]
  machine-deployments:
    judges: [MachineDeployment]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: [AWSManagedControlPlane, Cluster, KubeadmConfigTemplate, KubeadmControlPlane]
    lists: []
  machine-pools:
    judges: [MachinePool]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: [AWSManagedControlPlane, Cluster, KubeadmControlPlane]
    lists: []
  kubeadm:
    judges: [KubeadmControlPlane]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: []
    lists: [MachineDeployment, MachinePool]

eks:
  eks:
    judges: [AWSManagedControlPlane]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: []
    lists: [MachineDeployment, MachinePool]

hypershift:
  hypershift:
    judges: [HostedCluster, NodePool]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: [ConfigMap, Network]
    lists: [HostedCluster, NodePool]

nutanix:
  nutanix:
    judges: [NutanixCluster]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: []
    lists: []
  nutanix-clusters:
    judges: [Cluster]
    operations: [CREATE, UPDATE]
    conditions: [write, onNutanix]
    gets: []
    lists: []

rosa:
  rosa:
    judges: [ROSAControlPlane, ROSAMachinePool]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: [Cluster, ROSANetwork]
    lists: [MachinePool, ROSAControlPlane, ROSAMachinePool]
