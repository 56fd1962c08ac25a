# Guards HostedClusters and NodePools.
# The bindings assume Kubewarden's default namespace and service accounts. See docs/install.md.
---
# Keep get, list and watch together: a list that RBAC forbids never returns.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cluster-lifecycle-hypershift-lookups
rules:
  - apiGroups: [hypershift.openshift.io]
    resources: [hostedclusters]
    verbs: [get]
  - apiGroups: [hypershift.openshift.io]
    resources: [nodepools]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [supported-versions]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cluster-lifecycle-hypershift-lookups
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-lifecycle-hypershift-lookups
subjects:
  - kind: ServiceAccount
    name: policy-server
    namespace: kubewarden
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cluster-lifecycle-hypershift-audit
rules:
  - apiGroups: [hypershift.openshift.io]
    resources: [hostedclusters, nodepools]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cluster-lifecycle-hypershift-audit
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-lifecycle-hypershift-audit
subjects:
  - kind: ServiceAccount
    name: audit-scanner
    namespace: kubewarden
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: cluster-lifecycle-hypershift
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
    - apiGroups: [hypershift.openshift.io]
      apiVersions: [v1beta1]
      resources: [hostedclusters, nodepools]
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
  contextAwareResources:
    - {apiVersion: hypershift.openshift.io/v1beta1, kind: HostedCluster}
    - {apiVersion: hypershift.openshift.io/v1beta1, kind: NodePool}
    - {apiVersion: v1, kind: ConfigMap}
  settings: {}
