{{/* One policy's settings, as YAML. Takes {chart, policy}. */}}
{{- define "cluster-lifecycle.settings" -}}
{{- $values := .chart.Values -}}
{{- $settings := deepCopy ($values.settings | default dict) -}}

{{- if not ($settings.lookups).serviceAccount -}}
  {{- $namespace := include "cluster-lifecycle.kubewardenNamespace" .chart -}}
  {{- $account := printf "system:serviceaccount:%s:%s" $namespace $values.kubewarden.policyServerAccount -}}
  {{- $_ := set $settings "lookups" (set ($settings.lookups | default dict) "serviceAccount" $account) -}}
{{- end -}}

{{- with .policy.runs -}}
  {{- $rules := $settings.rules | default dict -}}
  {{- $rule := "nutanix-address-clash" -}}
  {{- if eq . "general" -}}
    {{- $_ := set $settings "rules" (set $rules $rule "ignore") -}}
  {{- else -}}
    {{- $_ := set $settings "rules" (dict "all" "ignore" $rule (coalesce (get $rules $rule) $rules.all "deny")) -}}
  {{- end -}}
{{- end -}}
{{- toYaml $settings -}}
{{- end -}}
