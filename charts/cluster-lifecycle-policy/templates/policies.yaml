{{- include "cluster-lifecycle.checks" . }}
{{- $kinds := .Files.Get "data/kinds.yaml" | fromYaml }}
{{- range $policies := include "cluster-lifecycle.plan" . | fromJson }}
{{- range $policy := $policies }}
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
metadata:
  name: {{ list "cluster-lifecycle" .name .version | compact | join "-" }}
  labels:
    app.kubernetes.io/name: cluster-lifecycle-policy
  annotations:
    io.kubewarden.policy.category: Resource validation
    io.kubewarden.policy.severity: high
spec:
  module: {{ toYaml $.Values.module }}
  policyServer: {{ toYaml $.Values.policyServer }}
  mode: {{ $.Values.mode }}
  mutating: false
  backgroundAudit: true
  failurePolicy: {{ $.Values.failurePolicy }}
  # Equal, so that a slow lookup ends as a webhook timeout, which failurePolicy covers, and not as
  # an evaluation timeout, which is a denial.
  timeoutSeconds: 10
  timeoutEvalSeconds: 10
  rules:
    {{- range .kinds }}
    {{- $kind := get $kinds . }}
    - apiGroups: [{{ $kind.group }}]
      apiVersions: [{{ $kind.version | default $policy.version }}]
      resources: [{{ $kind.resource }}]
      operations: [CREATE, UPDATE]
    {{- end }}
  {{- if and .version (gt (len $.Values.clusterApiVersions) 1) }}
  # The other version has a policy of its own.
  matchPolicy: Exact
  {{- else }}
  matchPolicy: Equivalent
  {{- end }}
  {{- with $.Values.namespaceSelector }}
  namespaceSelector:
    {{- include "cluster-lifecycle.namespaceSelector" . | nindent 4 }}
  {{- end }}
  matchConditions:
    {{- include "cluster-lifecycle.matchConditions" . | nindent 4 }}
    {{- if eq .name "nutanix-clusters" }}
    {{- include "cluster-lifecycle.onNutanix" . | nindent 4 }}
    {{- end }}
  {{- with concat .gets .lists | uniq }}
  contextAwareResources:
    {{- range $name := sortAlpha . }}
    {{- $kind := get $kinds $name }}
    {{- /* Cluster API's kinds are read in the request's version. For a provider's request, the module tries both. */}}
    {{- range coalesce $kind.version $policy.version | list | compact | default (list "v1beta1" "v1beta2") }}
    - {apiVersion: {{ list $kind.group . | compact | join "/" }}, kind: {{ $name }}}
    {{- end }}
    {{- end }}
  {{- end }}
  {{- if and $.Values.splitClusterRules (has "Cluster" .kinds) }}
  # Both nutanix and cluster-api judge Clusters. Keep these rules, so that each finding comes once.
  {{- end }}
  settings:
    {{- include "cluster-lifecycle.settings" (dict "Values" $.Values "name" .name) | nindent 4 }}
{{- end }}
{{- end }}
