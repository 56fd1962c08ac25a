# `make generate` writes this file from the engine. It has every kind that a policy judges or reads, with
# an entry for each API group that has it. Versions go from the oldest to the newest. Where a kind has
# a name, only the object of that name is ever read.

AWSMachine:
  - group: "infrastructure.cluster.x-k8s.io"
    versions: [v1beta2]
    resource: awsmachines

AWSMachinePool:
  - group: "infrastructure.cluster.x-k8s.io"
    versions: [v1beta2]
    resource: awsmachinepools

AWSMachineTemplate:
  - group: "infrastructure.cluster.x-k8s.io"
    versions: [v1beta2]
    resource: awsmachinetemplates

AWSManagedControlPlane:
  - group: "controlplane.cluster.x-k8s.io"
    versions: [v1beta2]
    resource: awsmanagedcontrolplanes

Cluster:
  - group: "cluster.x-k8s.io"
    versions: [v1beta1, v1beta2]
    resource: clusters
    isOfClusterApi: true

ConfigMap:
  - group: ""
    versions: [v1]
    resource: configmaps
    name: supported-versions

HostedCluster:
  - group: "hypershift.openshift.io"
    versions: [v1beta1]
    resource: hostedclusters

KubeadmConfigTemplate:
  - group: "bootstrap.cluster.x-k8s.io"
    versions: [v1beta1, v1beta2]
    resource: kubeadmconfigtemplates
    isOfClusterApi: true

KubeadmControlPlane:
  - group: "controlplane.cluster.x-k8s.io"
    versions: [v1beta1, v1beta2]
    resource: kubeadmcontrolplanes
    isOfClusterApi: true

MachineDeployment:
  - group: "cluster.x-k8s.io"
    versions: [v1beta1, v1beta2]
    resource: machinedeployments
    isOfClusterApi: true

MachinePool:
  - group: "cluster.x-k8s.io"
    versions: [v1beta1, v1beta2]
    resource: machinepools
    isOfClusterApi: true

Namespace:
  - group: ""
    versions: [v1]
    resource: namespaces

Network:
  - group: "config.openshift.io"
    versions: [v1]
    resource: networks
    name: cluster

NodePool:
  - group: "hypershift.openshift.io"
    versions: [v1beta1]
    resource: nodepools

NutanixCluster:
  - group: "infrastructure.cluster.x-k8s.io"
    versions: [v1beta1]
    resource: nutanixclusters

ROSAControlPlane:
  - group: "controlplane.cluster.x-k8s.io"
    versions: [v1beta2]
    resource: rosacontrolplanes

ROSAMachinePool:
  - group: "infrastructure.cluster.x-k8s.io"
    versions: [v1beta2]
    resource: rosamachinepools

ROSANetwork:
  - group: "infrastructure.cluster.x-k8s.io"
    versions: [v1beta2]
    resource: rosanetworks
