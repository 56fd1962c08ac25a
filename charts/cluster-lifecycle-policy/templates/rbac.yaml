{{- $kinds := .Files.Get "data/kinds.yaml" | fromYaml }}
{{- $kubewarden := .Values.kubewarden }}
{{- range $platform, $policies := include "cluster-lifecycle.plan" . | fromJson }}
{{- $judged := list }}
{{- $read := list }}
{{- $listed := list }}
{{- range $policies }}
  {{- $judged = concat $judged (.audited | ternary .judges list) }}
  {{- $read = concat $read .gets .lists }}
  {{- $listed = concat $listed .lists }}
{{- end }}

{{- if $read }}
{{ include "cluster-lifecycle.boundRole" (dict "chart" $ "name" (print $platform "-lookups") "account" $kubewarden.policyServerAccount) }}
rules:
  {{- range $name := uniq $read | sortAlpha }}
  {{- range $kind := get $kinds $name }}
  - apiGroups: [{{ toYaml $kind.group }}]
    resources: [{{ $kind.resource }}]
    {{- with $kind.name }}
    resourceNames: [{{ . }}]
    {{- end }}
    verbs: [{{ has $name $listed | ternary "get, list, watch" "get" }}]
  {{- end }}
  {{- end }}
  {{- /* The module asks before it lists. Kubewarden's chart lets only its default server do that. */}}
  {{- if and $listed (or (ne $.Values.policyServer "default") (ne $kubewarden.policyServerAccount "policy-server")) }}
  - apiGroups: [authorization.k8s.io]
    resources: [subjectaccessreviews]
    verbs: [create]
  {{- end }}
{{- end }}
{{ include "cluster-lifecycle.boundRole" (dict "chart" $ "name" (print $platform "-audit") "account" $kubewarden.auditScannerAccount) }}
rules:
  {{- range uniq $judged | sortAlpha }}
  {{- $kind := get $kinds . | first }}
  - apiGroups: [{{ toYaml $kind.group }}]
    resources: [{{ $kind.resource }}]
    verbs: [get, list]
  {{- end }}
{{- end }}
