# Guards ROSAControlPlanes and ROSAMachinePools.
# The bindings assume Kubewarden's default namespace and service accounts. See docs/install.md.
---
# Keep get, list and watch together: a list that RBAC forbids never returns.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cluster-lifecycle-rosa-lookups
rules:
  - apiGroups: [controlplane.cluster.x-k8s.io]
    resources: [rosacontrolplanes]
    verbs: [get, list, watch]
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [rosamachinepools]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cluster-lifecycle-rosa-lookups
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-lifecycle-rosa-lookups
subjects:
  - kind: ServiceAccount
    name: policy-server
    namespace: kubewarden
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cluster-lifecycle-rosa-audit
rules:
  - apiGroups: [controlplane.cluster.x-k8s.io]
    resources: [rosacontrolplanes]
    verbs: [get, list]
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [rosamachinepools]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cluster-lifecycle-rosa-audit
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-lifecycle-rosa-audit
subjects:
  - kind: ServiceAccount
    name: audit-scanner
    namespace: kubewarden
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: cluster-lifecycle-rosa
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
    - apiGroups: [controlplane.cluster.x-k8s.io]
      apiVersions: [v1beta2]
      resources: [rosacontrolplanes]
      operations: [CREATE, UPDATE]
    - apiGroups: [infrastructure.cluster.x-k8s.io]
      apiVersions: [v1beta2]
      resources: [rosamachinepools]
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
    - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: ROSAControlPlane}
    - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: ROSAMachinePool}
  settings: {}
