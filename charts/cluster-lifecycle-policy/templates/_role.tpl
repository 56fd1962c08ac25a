{{/* A ClusterRole's binding, and then the role up to its rules. Takes {chart, name, account}. */}}
{{- define "cluster-lifecycle.boundRole" -}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
{{ include "cluster-lifecycle.metadata" . }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ include "cluster-lifecycle.fullname" .chart }}-{{ .name }}
subjects:
  - kind: ServiceAccount
    name: {{ toYaml .account }}
    namespace: {{ include "cluster-lifecycle.kubewardenNamespace" .chart | toYaml }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "cluster-lifecycle.metadata" . }}
{{- end -}}
