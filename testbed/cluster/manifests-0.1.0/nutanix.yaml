# Guards NutanixClusters, and Clusters on Nutanix.
# The bindings assume Kubewarden's default namespace and service accounts. See docs/install.md.
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cluster-lifecycle-nutanix-audit
rules:
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [nutanixclusters]
    verbs: [get, list]
  - apiGroups: [cluster.x-k8s.io]
    resources: [clusters]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cluster-lifecycle-nutanix-audit
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-lifecycle-nutanix-audit
subjects:
  - kind: ServiceAccount
    name: audit-scanner
    namespace: kubewarden
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: cluster-lifecycle-nutanix
  annotations:
    io.kubewarden.policy.category: Resource validation
    io.kubewarden.policy.severity: high
spec:
  module: registry://registry.example.com/cluster-lifecycle-policy:v0.1.0
  mode: protect
  mutating: false
  backgroundAudit: true
  failurePolicy: Ignore
  # Equal, so that a slow lookup ends as a webhook timeout, which failurePolicy covers, and not as
  # an evaluation timeout, which is a denial.
  timeoutSeconds: 10
  timeoutEvalSeconds: 10
  rules:
    - apiGroups: [infrastructure.cluster.x-k8s.io]
      apiVersions: [v1beta1]
      resources: [nutanixclusters]
      operations: [CREATE, UPDATE]
    - apiGroups: [cluster.x-k8s.io]
      # Take out a version that your Cluster API does not serve, or the audit skips this policy.
      apiVersions: [v1beta1, v1beta2]
      resources: [clusters]
      operations: [CREATE, UPDATE]
  matchConditions:
    - name: not-being-deleted
      expression: "!has(object.metadata.deletionTimestamp)"
    - name: spec-or-annotations-changed
      expression: >-
        request.operation != 'UPDATE' ||
        (has(object.spec) ? object.spec : {}) != (has(oldObject.spec) ? oldObject.spec : {}) ||
        (has(object.metadata.annotations) ? object.metadata.annotations : {}) !=
        (has(oldObject.metadata.annotations) ? oldObject.metadata.annotations : {})
    - name: on-nutanix
      expression: >-
        request.kind.kind != 'Cluster' ||
        has(object.spec) && has(object.spec.topology) && has(object.spec.topology.variables) &&
        object.spec.topology.variables.exists(v, has(v.name) && v.name == 'clusterConfig' &&
        has(v.value) && type(v.value) == map && 'nutanix' in v.value)
  settings: {}
