# Each platform's policies, and the kinds that they judge. The audit drops a whole policy if one of
# its kinds is not served, so kinds share a policy only if a cluster has all of them or none.

hypershift:
  hypershift: [HostedCluster, NodePool]
rosa:
  rosa: [ROSAControlPlane, ROSAMachinePool]
aws:
  aws: [AWSMachine, AWSMachineTemplate]
  aws-machine-pools: [AWSMachinePool]
eks:
  eks: [AWSManagedControlPlane]
nutanix:
  nutanix: [NutanixCluster]
  nutanix-clusters: [Cluster]
cluster-api:
  clusters: [Cluster]
  machine-deployments: [MachineDeployment]
  machine-pools: [MachinePool]
  kubeadm: [KubeadmControlPlane]
