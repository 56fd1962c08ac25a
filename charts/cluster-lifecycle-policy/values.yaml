# The module's reference. A published chart names the module that was published with it.
module: registry://registry.example.com/cluster-lifecycle-policy:v0.3.0

# Any of hypershift, rosa, aws, nutanix, cluster-api and eks. With aws, nutanix or eks, list
# cluster-api too: it guards their Clusters, MachineDeployments and MachinePools.
platforms: [hypershift]

# With cluster-api, the control planes that you run, such as [talos, rke2]. Only their kinds are judged
# and granted. Null guards kubeadm, and lets workers be compared with an EKS control plane too.
controlPlanes: null

# With cluster-api, the providers whose machine templates the policy may read, such as [vsphere].
# Those in platforms are always included. Null means aws and nutanix.
infrastructure: null

# protect or monitor. Kubewarden lets a policy go from monitor to protect, but not back.
mode: protect

# Ignore lets writes through while the policy server is down. Fail refuses them.
failurePolicy: Ignore

# The same for the deletion of an object that is labelled cluster-lifecycle-policy/protect: "true". No other
# deletion waits for the policy server. While deletion-guard does not deny, Ignore applies.
deletionFailurePolicy: Fail

# A label selector for the namespaces to guard. Empty means all.
namespaceSelector: {}

# The PolicyServer that runs the policies. Kubewarden does not let it change later.
policyServer: default

# The policy's settings, such as {rules: {all: warn}}.
settings: {}

# Kubewarden's service accounts, to which the roles are bound. The policy server's account is also
# the default of settings.lookups.serviceAccount.
kubewarden:
  # Empty means kubewarden, unless this release is in cattle-kubewarden-system, where Rancher
  # installs Kubewarden.
  namespace: ""
  policyServerAccount: policy-server
  auditScannerAccount: audit-scanner

# Each version gets policies of its own, so the default suits every Cluster API release. The audit
# reads only the newest of them that the cluster serves. If you list one version, writes in the
# other are converted and still judged.
clusterApiVersions: [v1beta1, v1beta2]

# Set this in both releases if nutanix and cluster-api are in separate ones. Both judge Clusters, so
# nutanix then runs only nutanix-address-clash on them, and cluster-api only the other rules.
splitClusterRules: false

# The start of every object's name. Empty means the release's name, with cluster-lifecycle- before it
# unless it starts so already.
fullnameOverride: ""

# Labels and annotations to add to every object.
commonLabels: {}
commonAnnotations: {}
