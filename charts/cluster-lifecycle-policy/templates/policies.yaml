{{- include "cluster-lifecycle.checks" . }}
{{- $kinds := .Files.Get "data/kinds.yaml" | fromYaml }}
{{- $forReports := dict "io.kubewarden.policy.category" "Resource validation" "io.kubewarden.policy.severity" "high" }}
{{- range $policies := include "cluster-lifecycle.plan" . | fromJson }}
{{- range $policy := $policies }}
---
apiVersion: policies.kubewarden.io/v1
kind: ClusterAdmissionPolicy
{{ include "cluster-lifecycle.metadata" (dict "chart" $ "name" .name "annotations" $forReports) }}
spec:
  module: {{ toYaml $.Values.module }}
  policyServer: {{ toYaml $.Values.policyServer }}
  mode: {{ $.Values.mode }}
  mutating: false
  backgroundAudit: {{ .audited }}
  {{- if .deletes }}
  # Only protected objects reach this policy. To delete one while the policy server is down, remove its label first.
  failurePolicy: {{ include "cluster-lifecycle.deletionFailurePolicy" $ }}
  {{- else }}
  failurePolicy: {{ $.Values.failurePolicy }}
  {{- end }}
  # The two timeouts are equal so that a slow lookup ends as a webhook timeout, which failurePolicy
  # covers, and not as an evaluation timeout, which is a denial.
  timeoutSeconds: 10
  timeoutEvalSeconds: 10
  rules:
    {{- range .judges }}
    {{- $kind := get $kinds . | first }}
    - apiGroups: [{{ toYaml $kind.group }}]
      {{- if $policy.deletes }}
      apiVersions: ["*"]
      {{- else }}
      apiVersions: [{{ $policy.version | default (first $kind.versions) }}]
      {{- end }}
      resources: [{{ $kind.resource }}]
      {{- if and (has "CREATE" $policy.operations) (not $policy.audited) }}
      # Even without backgroundAudit, the audit reports an error for a rule that names CREATE in a
      # version that is not served. The match conditions let only creates and updates through.
      operations: ["*"]
      {{- else }}
      operations: [{{ join ", " $policy.operations }}]
      {{- end }}
    {{- end }}
  {{- if .isOneOfSeveral }}
  # Each other version has a policy of its own.
  matchPolicy: Exact
  {{- else }}
  matchPolicy: Equivalent
  {{- end }}
  {{- with $.Values.namespaceSelector }}
  namespaceSelector:
    {{- include "cluster-lifecycle.namespaceSelector" . | nindent 4 }}
  {{- end }}
  matchConditions:
    {{- range .conditions }}
    {{- include (print "cluster-lifecycle.conditions." .) $ | nindent 4 }}
    {{- end }}
  {{- with concat .gets .lists | uniq }}
  contextAwareResources:
    {{- $judged := get $kinds (first $policy.judges) | first }}
    {{- range $name := sortAlpha . }}
    {{- range $kind := get $kinds $name }}
    {{- /* The module reads Cluster API's kinds in the version of a request for one of them. Otherwise it tries each. */}}
    {{- $versions := $kind.versions }}
    {{- if and $policy.version $judged.isOfClusterApi $kind.isOfClusterApi }}
      {{- $versions = list $policy.version }}
    {{- end }}
    {{- range $versions }}
    - {apiVersion: {{ list $kind.group . | compact | join "/" }}, kind: {{ $name }}}
    {{- end }}
    {{- end }}
    {{- end }}
  {{- end }}
  {{- if .runs }}
  # Two policies can judge a Cluster. Keep these entries under rules, so that each finding comes once.
  {{- end }}
  settings:
    {{- include "cluster-lifecycle.settings" (dict "chart" $ "policy" .) | nindent 4 }}
{{- end }}
{{- end }}
