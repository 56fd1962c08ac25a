# `make deploy-files` writes this file from charts/cluster-lifecycle-policy.
# It assumes that Kubewarden is in the namespace kubewarden, with its default accounts. See docs/install.md.
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cluster-lifecycle-nutanix-audit
  labels:
    app.kubernetes.io/name: cluster-lifecycle-policy
rules:
  - apiGroups: [cluster.x-k8s.io]
    resources: [clusters]
    verbs: [get, list]
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [nutanixclusters]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cluster-lifecycle-nutanix-audit
  labels:
    app.kubernetes.io/name: cluster-lifecycle-policy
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
  name: cluster-lifecycle-nutanix-deletions
  labels:
    app.kubernetes.io/name: cluster-lifecycle-policy
  annotations:
    io.kubewarden.policy.category: Resource validation
    io.kubewarden.policy.severity: high
spec:
  module: registry://registry.example.com/cluster-lifecycle-policy:v0.3.0
  policyServer: default
  mode: protect
  mutating: false
  backgroundAudit: false
  # Only protected objects reach this policy. To delete one while the policy server is down, remove its label first.
  failurePolicy: Fail
  # The two timeouts are equal so that a slow lookup ends as a webhook timeout, which failurePolicy
  # covers, and not as an evaluation timeout, which is a denial.
  timeoutSeconds: 10
  timeoutEvalSeconds: 10
  rules:
    - apiGroups: [cluster.x-k8s.io]
      apiVersions: ["*"]
      resources: [clusters]
      operations: [DELETE]
    - apiGroups: [""]
      apiVersions: ["*"]
      resources: [namespaces]
      operations: [DELETE]
  matchPolicy: Equivalent
  matchConditions:
    - name: protected
      expression: >-
        has(oldObject.metadata.labels) && 'cluster-lifecycle-policy/protect' in oldObject.metadata.labels &&
        oldObject.metadata.labels['cluster-lifecycle-policy/protect'] == 'true'
    - name: not-leaving-already
      expression: >-
        !has(oldObject.metadata.deletionTimestamp) && !(has(oldObject.metadata.annotations) &&
        'clusterctl.cluster.x-k8s.io/delete-for-move' in oldObject.metadata.annotations)
    # These are the garbage collector's accounts, and those in settings.deletionGuard.controllers.
    - name: not-from-a-controller
      expression: >-
        !(request.userInfo.username in [
        "system:serviceaccount:kube-system:generic-garbage-collector",
        "system:kube-controller-manager",
        "system:serviceaccount:capi-system:capi-manager",
        "system:serviceaccount:capa-system:capa-controller-manager",
        "system:serviceaccount:hypershift:operator",
        ])
  settings:
    lookups:
      serviceAccount: system:serviceaccount:kubewarden:policy-server
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: cluster-lifecycle-nutanix
  labels:
    app.kubernetes.io/name: cluster-lifecycle-policy
  annotations:
    io.kubewarden.policy.category: Resource validation
    io.kubewarden.policy.severity: high
spec:
  module: registry://registry.example.com/cluster-lifecycle-policy:v0.3.0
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
    - apiGroups: [infrastructure.cluster.x-k8s.io]
      apiVersions: [v1beta1]
      resources: [nutanixclusters]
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
  settings:
    lookups:
      serviceAccount: system:serviceaccount:kubewarden:policy-server
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: cluster-lifecycle-nutanix-clusters-v1beta1
  labels:
    app.kubernetes.io/name: cluster-lifecycle-policy
  annotations:
    io.kubewarden.policy.category: Resource validation
    io.kubewarden.policy.severity: high
spec:
  module: registry://registry.example.com/cluster-lifecycle-policy:v0.3.0
  policyServer: default
  mode: protect
  mutating: false
  backgroundAudit: false
  failurePolicy: Ignore
  # The two timeouts are equal so that a slow lookup ends as a webhook timeout, which failurePolicy
  # covers, and not as an evaluation timeout, which is a denial.
  timeoutSeconds: 10
  timeoutEvalSeconds: 10
  rules:
    - apiGroups: [cluster.x-k8s.io]
      apiVersions: [v1beta1]
      resources: [clusters]
      # Even without backgroundAudit, the audit reports an error for a rule that names CREATE in a
      # version that is not served. The match conditions let only creates and updates through.
      operations: ["*"]
  # Each other version has a policy of its own.
  matchPolicy: Exact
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
    - name: on-nutanix
      expression: >-
        object != null && has(object.spec) && has(object.spec.topology) && has(object.spec.topology.variables) &&
        object.spec.topology.variables.exists(v, has(v.name) && (v.name == 'prismCentralEndpoint' ||
        v.name == 'clusterConfig' && has(v.value) && type(v.value) == map && 'nutanix' in v.value))
  # Two policies can judge a Cluster. Keep these entries under rules, so that each finding comes once.
  settings:
    lookups:
      serviceAccount: system:serviceaccount:kubewarden:policy-server
    rules:
      all: ignore
      nutanix-address-clash: deny
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: cluster-lifecycle-nutanix-clusters-v1beta2
  labels:
    app.kubernetes.io/name: cluster-lifecycle-policy
  annotations:
    io.kubewarden.policy.category: Resource validation
    io.kubewarden.policy.severity: high
spec:
  module: registry://registry.example.com/cluster-lifecycle-policy:v0.3.0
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
    - apiGroups: [cluster.x-k8s.io]
      apiVersions: [v1beta2]
      resources: [clusters]
      operations: [CREATE, UPDATE]
  # Each other version has a policy of its own.
  matchPolicy: Exact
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
    - name: on-nutanix
      expression: >-
        object != null && has(object.spec) && has(object.spec.topology) && has(object.spec.topology.variables) &&
        object.spec.topology.variables.exists(v, has(v.name) && (v.name == 'prismCentralEndpoint' ||
        v.name == 'clusterConfig' && has(v.value) && type(v.value) == map && 'nutanix' in v.value))
  # Two policies can judge a Cluster. Keep these entries under rules, so that each finding comes once.
  settings:
    lookups:
      serviceAccount: system:serviceaccount:kubewarden:policy-server
    rules:
      all: ignore
      nutanix-address-clash: deny
