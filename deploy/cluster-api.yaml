# `make deploy-files` writes this file from charts/cluster-lifecycle-policy.
# It assumes that Kubewarden is in the namespace kubewarden, with its default accounts. See docs/install.md.
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cluster-lifecycle-cluster-api-lookups
  labels:
    app.kubernetes.io/name: cluster-lifecycle-policy
rules:
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [awsmachinepools]
    verbs: [get]
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [awsmachinetemplates]
    verbs: [get]
  - apiGroups: [controlplane.cluster.x-k8s.io]
    resources: [awsmanagedcontrolplanes]
    verbs: [get]
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [awsmanagedmachinepools]
    verbs: [get]
  - apiGroups: [cluster.x-k8s.io]
    resources: [clusters]
    verbs: [get, list, watch]
  - apiGroups: [bootstrap.cluster.x-k8s.io]
    resources: [eksconfigs]
    verbs: [get]
  - apiGroups: [bootstrap.cluster.x-k8s.io]
    resources: [eksconfigtemplates]
    verbs: [get]
  - apiGroups: [bootstrap.cluster.x-k8s.io]
    resources: [kubeadmconfigs]
    verbs: [get]
  - apiGroups: [bootstrap.cluster.x-k8s.io]
    resources: [kubeadmconfigtemplates]
    verbs: [get]
  - apiGroups: [controlplane.cluster.x-k8s.io]
    resources: [kubeadmcontrolplanes]
    verbs: [get]
  - apiGroups: [cluster.x-k8s.io]
    resources: [machinedeployments]
    verbs: [get, list, watch]
  - apiGroups: [cluster.x-k8s.io]
    resources: [machinepools]
    verbs: [get, list, watch]
  - apiGroups: [bootstrap.cluster.x-k8s.io]
    resources: [nodeadmconfigs]
    verbs: [get]
  - apiGroups: [bootstrap.cluster.x-k8s.io]
    resources: [nodeadmconfigtemplates]
    verbs: [get]
  - apiGroups: [infrastructure.cluster.x-k8s.io]
    resources: [nutanixmachinetemplates]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cluster-lifecycle-cluster-api-audit
  labels:
    app.kubernetes.io/name: cluster-lifecycle-policy
rules:
  - apiGroups: [cluster.x-k8s.io]
    resources: [clusters]
    verbs: [get, list]
  - apiGroups: [bootstrap.cluster.x-k8s.io]
    resources: [kubeadmconfigtemplates]
    verbs: [get, list]
  - apiGroups: [controlplane.cluster.x-k8s.io]
    resources: [kubeadmcontrolplanes]
    verbs: [get, list]
  - apiGroups: [cluster.x-k8s.io]
    resources: [machinedeployments]
    verbs: [get, list]
  - apiGroups: [cluster.x-k8s.io]
    resources: [machinepools]
    verbs: [get, list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cluster-lifecycle-cluster-api-lookups
  labels:
    app.kubernetes.io/name: cluster-lifecycle-policy
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-lifecycle-cluster-api-lookups
subjects:
  - kind: ServiceAccount
    name: policy-server
    namespace: kubewarden
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cluster-lifecycle-cluster-api-audit
  labels:
    app.kubernetes.io/name: cluster-lifecycle-policy
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-lifecycle-cluster-api-audit
subjects:
  - kind: ServiceAccount
    name: audit-scanner
    namespace: kubewarden
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: cluster-lifecycle-clusters-v1beta1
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
  contextAwareResources:
    - {apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: EKSConfigTemplate}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KubeadmConfigTemplate}
    - {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineDeployment}
    - {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachinePool}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: NodeadmConfigTemplate}
  # Two policies can judge a Cluster. Keep these entries under rules, so that each finding comes once.
  settings:
    lookups:
      serviceAccount: system:serviceaccount:kubewarden:policy-server
    rules:
      nutanix-address-clash: ignore
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: cluster-lifecycle-clusters-v1beta2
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
  contextAwareResources:
    - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: EKSConfigTemplate}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate}
    - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment}
    - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachinePool}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: NodeadmConfigTemplate}
  # Two policies can judge a Cluster. Keep these entries under rules, so that each finding comes once.
  settings:
    lookups:
      serviceAccount: system:serviceaccount:kubewarden:policy-server
    rules:
      nutanix-address-clash: ignore
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: cluster-lifecycle-cluster-api-deletions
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
    - apiGroups: [infrastructure.cluster.x-k8s.io]
      apiVersions: ["*"]
      resources: [azureasomanagedcontrolplanes]
      operations: [DELETE]
    - apiGroups: [infrastructure.cluster.x-k8s.io]
      apiVersions: ["*"]
      resources: [azuremanagedcontrolplanes]
      operations: [DELETE]
    - apiGroups: [cluster.x-k8s.io]
      apiVersions: ["*"]
      resources: [clusters]
      operations: [DELETE]
    - apiGroups: [infrastructure.cluster.x-k8s.io]
      apiVersions: ["*"]
      resources: [gcpmanagedcontrolplanes]
      operations: [DELETE]
    - apiGroups: [controlplane.cluster.x-k8s.io]
      apiVersions: ["*"]
      resources: [k0scontrolplanes]
      operations: [DELETE]
    - apiGroups: [controlplane.cluster.x-k8s.io]
      apiVersions: ["*"]
      resources: [k0smotroncontrolplanes]
      operations: [DELETE]
    - apiGroups: [controlplane.cluster.x-k8s.io]
      apiVersions: ["*"]
      resources: [kthreescontrolplanes]
      operations: [DELETE]
    - apiGroups: [controlplane.cluster.x-k8s.io]
      apiVersions: ["*"]
      resources: [kamajicontrolplanes]
      operations: [DELETE]
    - apiGroups: [controlplane.cluster.x-k8s.io]
      apiVersions: ["*"]
      resources: [kubeadmcontrolplanes]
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
    - apiGroups: [controlplane.cluster.x-k8s.io]
      apiVersions: ["*"]
      resources: [rke2controlplanes]
      operations: [DELETE]
    - apiGroups: [controlplane.cluster.x-k8s.io]
      apiVersions: ["*"]
      resources: [taloscontrolplanes]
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
  name: cluster-lifecycle-kubeadm-v1beta1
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
    - apiGroups: [controlplane.cluster.x-k8s.io]
      apiVersions: [v1beta1]
      resources: [kubeadmcontrolplanes]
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
  contextAwareResources:
    - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: EKSConfigTemplate}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KubeadmConfigTemplate}
    - {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineDeployment}
    - {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachinePool}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: NodeadmConfigTemplate}
    - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: NutanixMachineTemplate}
  settings:
    lookups:
      serviceAccount: system:serviceaccount:kubewarden:policy-server
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: cluster-lifecycle-kubeadm-v1beta2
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
      resources: [kubeadmcontrolplanes]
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
  contextAwareResources:
    - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: EKSConfigTemplate}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate}
    - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment}
    - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachinePool}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: NodeadmConfigTemplate}
    - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: NutanixMachineTemplate}
  settings:
    lookups:
      serviceAccount: system:serviceaccount:kubewarden:policy-server
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: cluster-lifecycle-kubeadm-config-templates-v1beta1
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
    - apiGroups: [bootstrap.cluster.x-k8s.io]
      apiVersions: [v1beta1]
      resources: [kubeadmconfigtemplates]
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
  contextAwareResources:
    - {apiVersion: cluster.x-k8s.io/v1beta1, kind: MachineDeployment}
  settings:
    lookups:
      serviceAccount: system:serviceaccount:kubewarden:policy-server
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: cluster-lifecycle-kubeadm-config-templates-v1beta2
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
    - apiGroups: [bootstrap.cluster.x-k8s.io]
      apiVersions: [v1beta2]
      resources: [kubeadmconfigtemplates]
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
  contextAwareResources:
    - {apiVersion: cluster.x-k8s.io/v1beta2, kind: MachineDeployment}
  settings:
    lookups:
      serviceAccount: system:serviceaccount:kubewarden:policy-server
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: cluster-lifecycle-machine-deployments-v1beta1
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
      resources: [machinedeployments]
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
  contextAwareResources:
    - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate}
    - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: AWSManagedControlPlane}
    - {apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: EKSConfigTemplate}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KubeadmConfigTemplate}
    - {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KubeadmControlPlane}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: NodeadmConfigTemplate}
    - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: NutanixMachineTemplate}
  settings:
    lookups:
      serviceAccount: system:serviceaccount:kubewarden:policy-server
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: cluster-lifecycle-machine-deployments-v1beta2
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
      resources: [machinedeployments]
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
  contextAwareResources:
    - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachineTemplate}
    - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: AWSManagedControlPlane}
    - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: EKSConfigTemplate}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfigTemplate}
    - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: NodeadmConfigTemplate}
    - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta1, kind: NutanixMachineTemplate}
  settings:
    lookups:
      serviceAccount: system:serviceaccount:kubewarden:policy-server
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: cluster-lifecycle-machine-pools-v1beta1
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
      resources: [machinepools]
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
  contextAwareResources:
    - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachinePool}
    - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: AWSManagedControlPlane}
    - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSManagedMachinePool}
    - {apiVersion: cluster.x-k8s.io/v1beta1, kind: Cluster}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: EKSConfig}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta1, kind: KubeadmConfig}
    - {apiVersion: controlplane.cluster.x-k8s.io/v1beta1, kind: KubeadmControlPlane}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: NodeadmConfig}
  settings:
    lookups:
      serviceAccount: system:serviceaccount:kubewarden:policy-server
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: cluster-lifecycle-machine-pools-v1beta2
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
      resources: [machinepools]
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
  contextAwareResources:
    - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSMachinePool}
    - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: AWSManagedControlPlane}
    - {apiVersion: infrastructure.cluster.x-k8s.io/v1beta2, kind: AWSManagedMachinePool}
    - {apiVersion: cluster.x-k8s.io/v1beta2, kind: Cluster}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: EKSConfig}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: KubeadmConfig}
    - {apiVersion: controlplane.cluster.x-k8s.io/v1beta2, kind: KubeadmControlPlane}
    - {apiVersion: bootstrap.cluster.x-k8s.io/v1beta2, kind: NodeadmConfig}
  settings:
    lookups:
      serviceAccount: system:serviceaccount:kubewarden:policy-server
