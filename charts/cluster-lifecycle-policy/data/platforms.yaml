# `make generate` writes this file from the policies.rs files in engine/src/platforms. It has each
# platform's policies. engine/src/model/policies.rs explains the fields.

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
  deletions:
    judges: [AWSMachinePool, Cluster, Namespace]
    operations: [DELETE]
    conditions: [protected]
    gets: [Cluster]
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
  deletions:
    judges: [Cluster, KubeadmControlPlane, MachineDeployment, MachinePool, Namespace]
    operations: [DELETE]
    conditions: [protected]
    gets: [Cluster]
    lists: []

eks:
  eks:
    judges: [AWSManagedControlPlane]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: []
    lists: [MachineDeployment, MachinePool]
  deletions:
    judges: [AWSManagedControlPlane, Cluster, MachineDeployment, MachinePool, Namespace]
    operations: [DELETE]
    conditions: [protected]
    gets: [Cluster]
    lists: []

hypershift:
  hypershift:
    judges: [HostedCluster, NodePool]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: [ConfigMap, Network]
    lists: [HostedCluster, NodePool]
  deletions:
    judges: [HostedCluster, Namespace, NodePool]
    operations: [DELETE]
    conditions: [protected]
    gets: [HostedCluster]
    lists: []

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
  deletions:
    judges: [Cluster, Namespace]
    operations: [DELETE]
    conditions: [protected]
    gets: []
    lists: []

rosa:
  rosa:
    judges: [ROSAControlPlane, ROSAMachinePool]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: [Cluster, ROSANetwork]
    lists: [MachinePool, ROSAControlPlane, ROSAMachinePool]
  deletions:
    judges: [Cluster, MachinePool, Namespace, ROSAControlPlane, ROSAMachinePool]
    operations: [DELETE]
    conditions: [protected]
    gets: [Cluster]
    lists: []
