# Every kind that the module judges or reads. All rules, grants and roles are derived from this.
#
#   version  absent for Cluster API's own kinds, which come in v1beta1 and v1beta2
#   name     the only object of this kind that is ever read
#   gets     the kinds that judging this one reads by name
#   lists    the kinds that judging this one lists, which takes get, list and watch

HostedCluster:
  group: hypershift.openshift.io
  version: v1beta1
  resource: hostedclusters
  gets: [ConfigMap, Network]
  lists: [HostedCluster, NodePool]
NodePool:
  group: hypershift.openshift.io
  version: v1beta1
  resource: nodepools
  gets: [ConfigMap, HostedCluster]
  lists: [NodePool]
ConfigMap:
  group: ""
  version: v1
  resource: configmaps
  name: supported-versions
Network:
  group: config.openshift.io
  version: v1
  resource: networks
  name: cluster

ROSAControlPlane:
  group: controlplane.cluster.x-k8s.io
  version: v1beta2
  resource: rosacontrolplanes
  gets: [ROSANetwork]
  lists: [ROSAMachinePool]
ROSAMachinePool:
  group: infrastructure.cluster.x-k8s.io
  version: v1beta2
  resource: rosamachinepools
  gets: [Cluster]
  lists: [MachinePool, ROSAControlPlane]
ROSANetwork:
  group: infrastructure.cluster.x-k8s.io
  version: v1beta2
  resource: rosanetworks

AWSMachine:
  group: infrastructure.cluster.x-k8s.io
  version: v1beta2
  resource: awsmachines
AWSMachineTemplate:
  group: infrastructure.cluster.x-k8s.io
  version: v1beta2
  resource: awsmachinetemplates
AWSMachinePool:
  group: infrastructure.cluster.x-k8s.io
  version: v1beta2
  resource: awsmachinepools
AWSManagedControlPlane:
  group: controlplane.cluster.x-k8s.io
  version: v1beta2
  resource: awsmanagedcontrolplanes
  lists: [MachineDeployment, MachinePool]

NutanixCluster:
  group: infrastructure.cluster.x-k8s.io
  version: v1beta1
  resource: nutanixclusters

Cluster:
  group: cluster.x-k8s.io
  resource: clusters
  lists: [Cluster, MachineDeployment, MachinePool]
MachineDeployment:
  group: cluster.x-k8s.io
  resource: machinedeployments
  gets: [AWSManagedControlPlane, Cluster, KubeadmConfigTemplate, KubeadmControlPlane]
MachinePool:
  group: cluster.x-k8s.io
  resource: machinepools
  gets: [AWSManagedControlPlane, Cluster, KubeadmControlPlane]
KubeadmControlPlane:
  group: controlplane.cluster.x-k8s.io
  resource: kubeadmcontrolplanes
  lists: [MachineDeployment, MachinePool]
KubeadmConfigTemplate:
  group: bootstrap.cluster.x-k8s.io
  resource: kubeadmconfigtemplates
