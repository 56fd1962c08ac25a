# `make deploy-files` writes this file from charts/cluster-lifecycle-policy.
# It assumes that Kubewarden is in the namespace kubewarden, with its default accounts. See docs/install.md.
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cluster-lifecycle-hypershift-lookups
  labels:
    app.kubernetes.io/name: cluster-lifecycle-policy
rules:
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [supported-versions]
    verbs: [get]
  - apiGroups: [hypershift.openshift.io]
    resources: [hostedclusters]
    verbs: [get, list, watch]
  - apiGroups: [config.openshift.io]
    resources: [networks]
    resourceNames: [cluster]
    verbs: [get]
  - apiGroups: [hypershift.openshift.io]
    resources: [nodepools]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cluster-lifecycle-hypershift-audit
  labels:
    app.kubernetes.io/name: cluster-lifecycle-policy
rules:
  - apiGroups: [hypershift.openshift.io]
    resources: [hostedclusters]
    verbs: [get, list]
  - apiGroups: [hypershift.openshift.io]
    resources: [nodepools]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cluster-lifecycle-hypershift-lookups
  labels:
    app.kubernetes.io/name: cluster-lifecycle-policy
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
kind: ClusterRoleBinding
metadata:
  name: cluster-lifecycle-hypershift-audit
  labels:
    app.kubernetes.io/name: cluster-lifecycle-policy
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
  labels:
    app.kubernetes.io/name: cluster-lifecycle-policy
  annotations:
    io.kubewarden.policy.category: Resource validation
    io.kubewarden.policy.severity: high
spec:
  module: registry://registry.example.com/cluster-lifecycle-policy:v0.2.0
  policyServer: default
  mode: protect
  mutating: false
  backgroundAudit: true
  failurePolicy: Ignore
  # The two timeouts are equal so that a slow lookup ends as a webhook timeout, which failurePolicy
  # covers, and not as an evaluation timeout, which is a denial.
  timeoutSeconds: 10
  timeoutEvalSeconds: 10
  rules:
    - apiGroups: [hypershift.openshift.io]
      apiVersions: [v1beta1]
      resources: [hostedclusters]
      operations: [CREATE, UPDATE]
    - apiGroups: [hypershift.openshift.io]
      apiVersions: [v1beta1]
      resources: [nodepools]
      operations: [CREATE, UPDATE]
  matchPolicy: Equivalent
  matchConditions:
    - name: not-being-deleted
      expression: "request.operation in ['CREATE', 'UPDATE'] && !has(object.metadata.deletionTimestamp)"
    - name: spec-or-waivers-changed
      expression: >-
        request.operation != 'UPDATE' ||
        (has(object.spec) ? object.spec : {}) != (has(oldObject.spec) ? oldObject.spec : {}) ||
        (has(object.metadata.annotations) ? object.metadata.annotations : {}) !=
        (has(oldObject.metadata.annotations) ? oldObject.metadata.annotations : {}) ||
        ['velero.io/restore-name', 'topology.cluster.x-k8s.io/owned'].exists(label,
        (has(object.metadata.labels) && label in object.metadata.labels) !=
        (has(oldObject.metadata.labels) && label in oldObject.metadata.labels))
  contextAwareResources:
    - {apiVersion: v1, kind: ConfigMap}
    - {apiVersion: hypershift.openshift.io/v1beta1, kind: HostedCluster}
    - {apiVersion: config.openshift.io/v1, kind: Network}
    - {apiVersion: hypershift.openshift.io/v1beta1, kind: NodePool}
  settings:
    lookups:
      serviceAccount: system:serviceaccount:kubewarden:policy-server
