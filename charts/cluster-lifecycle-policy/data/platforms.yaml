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
    gets: [AWSManagedControlPlane, Cluster]
    lists: [MachinePool]
  deletions:
    judges: [AWSMachinePool, Cluster, MachinePool, Namespace]
    operations: [DELETE]
    conditions: [protected]
    gets: [Cluster]
    lists: []

cluster-api:
  clusters:
    judges: [Cluster]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: [EKSConfigTemplate, K0sWorkerConfigTemplate, KThreesConfigTemplate, KubeadmConfigTemplate, NodeadmConfigTemplate, RKE2ConfigTemplate, TalosConfigTemplate]
    lists: [Cluster, MachineDeployment, MachinePool]
  machine-deployments:
    judges: [MachineDeployment]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: [AWSMachineTemplate, AWSManagedControlPlane, AzureASOManagedControlPlane, AzureMachineTemplate, AzureManagedControlPlane, Cluster, DevMachineTemplate, DockerMachineTemplate, EKSConfigTemplate, GCPMachineTemplate, GCPManagedControlPlane, HCloudMachineTemplate, HetznerBareMetalMachineTemplate, K0sControlPlane, K0sWorkerConfigTemplate, K0smotronControlPlane, KThreesConfigTemplate, KThreesControlPlane, KamajiControlPlane, KubeadmConfigTemplate, KubeadmControlPlane, Metal3MachineTemplate, NodeadmConfigTemplate, NutanixMachineTemplate, OpenStackMachineTemplate, ProxmoxMachineTemplate, RKE2ConfigTemplate, RKE2ControlPlane, TalosConfigTemplate, TalosControlPlane, VSphereMachineTemplate]
    lists: []
  machine-pools:
    judges: [MachinePool]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: [AWSMachinePool, AWSManagedControlPlane, AWSManagedMachinePool, AzureASOManagedControlPlane, AzureManagedControlPlane, Cluster, EKSConfig, GCPManagedControlPlane, K0sControlPlane, K0sWorkerConfig, K0smotronControlPlane, KThreesConfig, KThreesControlPlane, KamajiControlPlane, KubeadmConfig, KubeadmControlPlane, NodeadmConfig, RKE2Config, RKE2ControlPlane, TalosControlPlane]
    lists: []
  kubeadm-config-templates:
    judges: [KubeadmConfigTemplate]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: []
    lists: [MachineDeployment]
  kubeadm:
    judges: [KubeadmControlPlane]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: [AWSMachineTemplate, AzureMachineTemplate, DevMachineTemplate, DockerMachineTemplate, EKSConfigTemplate, GCPMachineTemplate, HCloudMachineTemplate, HetznerBareMetalMachineTemplate, K0sWorkerConfigTemplate, KThreesConfigTemplate, KubeadmConfigTemplate, Metal3MachineTemplate, NodeadmConfigTemplate, NutanixMachineTemplate, OpenStackMachineTemplate, ProxmoxMachineTemplate, RKE2ConfigTemplate, TalosConfigTemplate, VSphereMachineTemplate]
    lists: [MachineDeployment, MachinePool]
  talos:
    judges: [TalosControlPlane]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: [EKSConfigTemplate, K0sWorkerConfigTemplate, KThreesConfigTemplate, KubeadmConfigTemplate, NodeadmConfigTemplate, RKE2ConfigTemplate, TalosConfigTemplate]
    lists: [MachineDeployment, MachinePool]
  rke2:
    judges: [RKE2ControlPlane]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: [AWSMachineTemplate, AzureMachineTemplate, DevMachineTemplate, DockerMachineTemplate, EKSConfigTemplate, GCPMachineTemplate, HCloudMachineTemplate, HetznerBareMetalMachineTemplate, K0sWorkerConfigTemplate, KThreesConfigTemplate, KubeadmConfigTemplate, Metal3MachineTemplate, NodeadmConfigTemplate, NutanixMachineTemplate, OpenStackMachineTemplate, ProxmoxMachineTemplate, RKE2ConfigTemplate, TalosConfigTemplate, VSphereMachineTemplate]
    lists: [MachineDeployment, MachinePool]
  k3s:
    judges: [KThreesControlPlane]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: [AWSMachineTemplate, AzureMachineTemplate, DevMachineTemplate, DockerMachineTemplate, EKSConfigTemplate, GCPMachineTemplate, HCloudMachineTemplate, HetznerBareMetalMachineTemplate, K0sWorkerConfigTemplate, KThreesConfigTemplate, KubeadmConfigTemplate, Metal3MachineTemplate, NodeadmConfigTemplate, NutanixMachineTemplate, OpenStackMachineTemplate, ProxmoxMachineTemplate, RKE2ConfigTemplate, TalosConfigTemplate, VSphereMachineTemplate]
    lists: [MachineDeployment, MachinePool]
  k0s:
    judges: [K0sControlPlane]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: [AWSMachineTemplate, AzureMachineTemplate, DevMachineTemplate, DockerMachineTemplate, EKSConfigTemplate, GCPMachineTemplate, HCloudMachineTemplate, HetznerBareMetalMachineTemplate, K0sWorkerConfigTemplate, KThreesConfigTemplate, KubeadmConfigTemplate, Metal3MachineTemplate, NodeadmConfigTemplate, NutanixMachineTemplate, OpenStackMachineTemplate, ProxmoxMachineTemplate, RKE2ConfigTemplate, TalosConfigTemplate, VSphereMachineTemplate]
    lists: [MachineDeployment, MachinePool]
  k0smotron:
    judges: [K0smotronControlPlane]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: [EKSConfigTemplate, K0sWorkerConfigTemplate, KThreesConfigTemplate, KubeadmConfigTemplate, NodeadmConfigTemplate, RKE2ConfigTemplate, TalosConfigTemplate]
    lists: [MachineDeployment, MachinePool]
  kamaji:
    judges: [KamajiControlPlane]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: [EKSConfigTemplate, K0sWorkerConfigTemplate, KThreesConfigTemplate, KubeadmConfigTemplate, NodeadmConfigTemplate, RKE2ConfigTemplate, TalosConfigTemplate]
    lists: [MachineDeployment, MachinePool]
  aks:
    judges: [AzureManagedControlPlane]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: [EKSConfigTemplate, K0sWorkerConfigTemplate, KThreesConfigTemplate, KubeadmConfigTemplate, NodeadmConfigTemplate, RKE2ConfigTemplate, TalosConfigTemplate]
    lists: [MachineDeployment, MachinePool]
  aks-aso:
    judges: [AzureASOManagedControlPlane]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: [EKSConfigTemplate, K0sWorkerConfigTemplate, KThreesConfigTemplate, KubeadmConfigTemplate, NodeadmConfigTemplate, RKE2ConfigTemplate, TalosConfigTemplate]
    lists: [MachineDeployment, MachinePool]
  gke:
    judges: [GCPManagedControlPlane]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: [EKSConfigTemplate, K0sWorkerConfigTemplate, KThreesConfigTemplate, KubeadmConfigTemplate, NodeadmConfigTemplate, RKE2ConfigTemplate, TalosConfigTemplate]
    lists: [MachineDeployment, MachinePool]
  deletions:
    judges: [AzureASOManagedControlPlane, AzureManagedControlPlane, Cluster, GCPManagedControlPlane, K0sControlPlane, K0smotronControlPlane, KThreesControlPlane, KamajiControlPlane, KubeadmControlPlane, MachineDeployment, MachinePool, Namespace, RKE2ControlPlane, TalosControlPlane]
    operations: [DELETE]
    conditions: [protected]
    gets: [Cluster]
    lists: []

eks:
  eks-node-groups:
    judges: [AWSManagedMachinePool]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: [AWSManagedControlPlane, Cluster]
    lists: [MachinePool]
  eks:
    judges: [AWSManagedControlPlane]
    operations: [CREATE, UPDATE]
    conditions: [write]
    gets: [EKSConfigTemplate, K0sWorkerConfigTemplate, KThreesConfigTemplate, KubeadmConfigTemplate, NodeadmConfigTemplate, RKE2ConfigTemplate, TalosConfigTemplate]
    lists: [MachineDeployment, MachinePool]
  deletions:
    judges: [AWSManagedControlPlane, AWSManagedMachinePool, Cluster, MachineDeployment, MachinePool, Namespace]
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
