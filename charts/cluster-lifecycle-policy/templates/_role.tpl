{{/* A ClusterRole's binding, then the role up to its rules. Takes {name, account, namespace}. */}}
{{- define "cluster-lifecycle.boundRole" -}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: cluster-lifecycle-{{ .name }}
  labels:
    app.kubernetes.io/name: cluster-lifecycle-policy
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: cluster-lifecycle-{{ .name }}
subjects:
  - kind: ServiceAccount
    name: {{ toYaml .account }}
    namespace: {{ toYaml .namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: cluster-lifecycle-{{ .name }}
  labels:
    app.kubernetes.io/name: cluster-lifecycle-policy
{{- end -}}
