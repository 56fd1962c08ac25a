# `make deploy-files` writes this file from charts/cluster-lifecycle-policy.
# It assumes that Kubewarden is in the namespace kubewarden, with its default accounts. See docs/install.md.
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cluster-lifecycle-eks-lookups
  labels:
    app.kubernetes.io/name: cluster-lifecycle-policy
rules:
  - apiGroups: [controlplane.cluster.x-k8s.io]
    resources: [awsmanagedcontrolplanes]
    verbs: [get]
  - apiGroups: [cluster.x-k8s.io]
    resources: [clusters]
    verbs: [get]
  - apiGroups: [bootstrap.cluster.x-k8s.io]
    resources: [eksconfigtemplates]
    verbs: [get]
  - apiGroups: [bootstrap.cluster.x-k8s.io]
    resources: [kubeadmconfigtemplates]
    verbs: [get]
  - apiGroups: [cluster.x-k8s.io]
    resources: [machinedeployments]
    verbs: [get, list, watch]
  - apiGroups: [cluster.x-k8s.io]
    resources: [machinepools]
    verbs: [get, list, watch]
  - apiGroups: [bootstrap.cluster.x-k8s.io]
    resources: [nodeadmconfigtemplates]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cluster-lifecycle-eks-audit
  labels:
    app.kubernetes.io/name: cluster-lifecycle-policy
rules:
  - apiGroups: [controlplane.cluster.x-k8s.io]
    resources: [awsmanagedcontrolplanes]
    verbs: [get, list]
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [awsmanagedmachinepools]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cluster-lifecycle-eks-lookups
  labels:
    app.kubernetes.io/name: cluster-lifecycle-policy
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-lifecycle-eks-lookups
subjects:
  - kind: ServiceAccount
    name: policy-server
    namespace: kubewarden
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cluster-lifecycle-eks-audit
  labels:
    app.kubernetes.io/name: cluster-lifecycle-policy
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-lifecycle-eks-audit
subjects:
  - kind: ServiceAccount
    name: audit-scanner
    namespace: kubewarden
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: cluster-lifecycle-eks-deletions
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
    - apiGroups: [controlplane.cluster.x-k8s.io]
      apiVersions: ["*"]
      resources: [awsmanagedcontrolplanes]
      operations: [DELETE]
    - apiGroups: [infrastructure.cluster.x-k8s.io]
      apiVersions: ["*"]
      resources: [awsmanagedmachinepools]
      operations: [DELETE]
    - apiGroups: [cluster.x-k8s.io]
      apiVersions: ["*"]
      resources: [clusters]
      operations: [DELETE]
    - apiGroups: [cluster.x-k8s.io]
      apiVersions: ["*"]
      resources: [machinedeployments]
      operations: [DELETE]
    - apiGroups: [cluster.x-k8s.io]
      apiVersions: ["*"]
      resources: [machinepools]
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
  contextAwareResources:
    - {apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster}
    - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster}
  settings:
    lookups:
      serviceAccount: system:serviceaccount:kubewarden:policy-server
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: cluster-lifecycle-eks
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
    - apiGroups: [controlplane.cluster.x-k8s.io]
      apiVersions: [v1beta2]
      resources: [awsmanagedcontrolplanes]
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
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: EKSConfigTemplate}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KubeadmConfigTemplate}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate}
    - {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineDeployment}
    - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment}
    - {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachinePool}
    - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachinePool}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: NodeadmConfigTemplate}
  settings:
    lookups:
      serviceAccount: system:serviceaccount:kubewarden:policy-server
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: cluster-lifecycle-eks-node-groups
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
      apiVersions: [v1beta2]
      resources: [awsmanagedmachinepools]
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
    - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: AWSManagedControlPlane}
    - {apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster}
    - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster}
    - {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachinePool}
    - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachinePool}
  settings:
    lookups:
      serviceAccount: system:serviceaccount:kubewarden:policy-server
