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

AWSManagedMachinePool:
  - group: "infrastructure.cluster.x-k8s.io"
    versions: [v1beta2]
    resource: awsmanagedmachinepools

AzureASOManagedControlPlane:
  - group: "infrastructure.cluster.x-k8s.io"
    versions: [v1alpha1, v1beta1]
    resource: azureasomanagedcontrolplanes

AzureMachineTemplate:
  - group: "infrastructure.cluster.x-k8s.io"
    versions: [v1beta1]
    resource: azuremachinetemplates

AzureManagedControlPlane:
  - group: "infrastructure.cluster.x-k8s.io"
    versions: [v1beta1]
    resource: azuremanagedcontrolplanes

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

DevMachineTemplate:
  - group: "infrastructure.cluster.x-k8s.io"
    versions: [v1beta1, v1beta2]
    resource: devmachinetemplates

DockerMachineTemplate:
  - group: "infrastructure.cluster.x-k8s.io"
    versions: [v1beta1, v1beta2]
    resource: dockermachinetemplates

EKSConfig:
  - group: "bootstrap.cluster.x-k8s.io"
    versions: [v1beta2]
    resource: eksconfigs

EKSConfigTemplate:
  - group: "bootstrap.cluster.x-k8s.io"
    versions: [v1beta2]
    resource: eksconfigtemplates

GCPMachineTemplate:
  - group: "infrastructure.cluster.x-k8s.io"
    versions: [v1beta1]
    resource: gcpmachinetemplates

GCPManagedControlPlane:
  - group: "infrastructure.cluster.x-k8s.io"
    versions: [v1beta1]
    resource: gcpmanagedcontrolplanes

HCloudMachineTemplate:
  - group: "infrastructure.cluster.x-k8s.io"
    versions: [v1beta1, v1beta2]
    resource: hcloudmachinetemplates

HetznerBareMetalMachineTemplate:
  - group: "infrastructure.cluster.x-k8s.io"
    versions: [v1beta1, v1beta2]
    resource: hetznerbaremetalmachinetemplates

HostedCluster:
  - group: "hypershift.openshift.io"
    versions: [v1beta1]
    resource: hostedclusters

K0sControlPlane:
  - group: "controlplane.cluster.x-k8s.io"
    versions: [v1beta1, v1beta2]
    resource: k0scontrolplanes

K0sWorkerConfig:
  - group: "bootstrap.cluster.x-k8s.io"
    versions: [v1beta1, v1beta2]
    resource: k0sworkerconfigs

K0sWorkerConfigTemplate:
  - group: "bootstrap.cluster.x-k8s.io"
    versions: [v1beta1, v1beta2]
    resource: k0sworkerconfigtemplates

K0smotronControlPlane:
  - group: "controlplane.cluster.x-k8s.io"
    versions: [v1beta1, v1beta2]
    resource: k0smotroncontrolplanes

KThreesConfig:
  - group: "bootstrap.cluster.x-k8s.io"
    versions: [v1beta1, v1beta2]
    resource: kthreesconfigs

KThreesConfigTemplate:
  - group: "bootstrap.cluster.x-k8s.io"
    versions: [v1beta1, v1beta2]
    resource: kthreesconfigtemplates

KThreesControlPlane:
  - group: "controlplane.cluster.x-k8s.io"
    versions: [v1beta1, v1beta2]
    resource: kthreescontrolplanes

KamajiControlPlane:
  - group: "controlplane.cluster.x-k8s.io"
    versions: [v1alpha1, v1alpha2]
    resource: kamajicontrolplanes

KubeadmConfig:
  - group: "bootstrap.cluster.x-k8s.io"
    versions: [v1beta1, v1beta2]
    resource: kubeadmconfigs
    isOfClusterApi: true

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

Metal3MachineTemplate:
  - group: "infrastructure.cluster.x-k8s.io"
    versions: [v1beta1, v1beta2]
    resource: metal3machinetemplates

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

NodeadmConfig:
  - group: "bootstrap.cluster.x-k8s.io"
    versions: [v1beta2]
    resource: nodeadmconfigs

NodeadmConfigTemplate:
  - group: "bootstrap.cluster.x-k8s.io"
    versions: [v1beta2]
    resource: nodeadmconfigtemplates

NutanixCluster:
  - group: "infrastructure.cluster.x-k8s.io"
    versions: [v1beta1]
    resource: nutanixclusters

NutanixMachineTemplate:
  - group: "infrastructure.cluster.x-k8s.io"
    versions: [v1beta1]
    resource: nutanixmachinetemplates

OpenStackMachineTemplate:
  - group: "infrastructure.cluster.x-k8s.io"
    versions: [v1beta1, v1beta2]
    resource: openstackmachinetemplates

ProxmoxMachineTemplate:
  - group: "infrastructure.cluster.x-k8s.io"
    versions: [v1alpha1, v1alpha2]
    resource: proxmoxmachinetemplates

RKE2Config:
  - group: "bootstrap.cluster.x-k8s.io"
    versions: [v1beta1, v1beta2]
    resource: rke2configs

RKE2ConfigTemplate:
  - group: "bootstrap.cluster.x-k8s.io"
    versions: [v1beta1, v1beta2]
    resource: rke2configtemplates

RKE2ControlPlane:
  - group: "controlplane.cluster.x-k8s.io"
    versions: [v1beta1, v1beta2]
    resource: rke2controlplanes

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

TalosConfigTemplate:
  - group: "bootstrap.cluster.x-k8s.io"
    versions: [v1alpha3]
    resource: talosconfigtemplates

TalosControlPlane:
  - group: "controlplane.cluster.x-k8s.io"
    versions: [v1alpha3]
    resource: taloscontrolplanes

VSphereMachineTemplate:
  - group: "infrastructure.cluster.x-k8s.io"
    versions: [v1beta1, v1beta2]
    resource: vspheremachinetemplates
  - group: "vmware.infrastructure.cluster.x-k8s.io"
    versions: [v1beta1, v1beta2]
    resource: vspheremachinetemplates
