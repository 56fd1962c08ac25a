# The module's reference. A published chart names the module that was published with it.
module: registry://registry.example.com/cluster-lifecycle-policy:v0.2.0

# Any of hypershift, rosa, aws, nutanix, cluster-api and eks. With aws, nutanix or eks, list
# cluster-api too: it guards their Clusters, MachineDeployments and MachinePools.
platforms: [hypershift]

# protect or monitor. Kubewarden lets a policy go from monitor to protect, but not back.
mode: protect

# Ignore lets writes through while the policy server is down. Fail refuses them.
failurePolicy: Ignore

# A label selector for the namespaces to guard. Empty means all.
namespaceSelector: {}

# The PolicyServer that runs the policies. Kubewarden does not let it change later.
policyServer: default

# The policy's settings, such as {rules: {all: warn}}.
settings: {}

# The accounts that the roles are bound to. The policy server's is also the default of
# settings.lookups.serviceAccount.
kubewarden:
  namespace: kubewarden
  policyServerAccount: policy-server
  auditScannerAccount: audit-scanner

# Each version gets policies of its own, so the default suits every Cluster API release. With one
# version, writes in the other are converted and still judged, and the audit does half the work.
clusterApiVersions: [v1beta1, v1beta2]

# For nutanix and cluster-api in separate releases or files, where both judge Clusters: nutanix
# then runs only nutanix-address-clash on them, and cluster-api only the other rules.
splitClusterRules: false
