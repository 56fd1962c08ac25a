# Guards AWSMachines and AWSMachineTemplates.
# The bindings assume Kubewarden's default namespace and service accounts. See docs/install.md.
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cluster-lifecycle-aws-audit
rules:
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [awsmachines, awsmachinetemplates]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cluster-lifecycle-aws-audit
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-lifecycle-aws-audit
subjects:
  - kind: ServiceAccount
    name: audit-scanner
    namespace: kubewarden
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: cluster-lifecycle-aws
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
      apiVersions: [v1beta2]
      resources: [awsmachines, awsmachinetemplates]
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
  settings: {}
