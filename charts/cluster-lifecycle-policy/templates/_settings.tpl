{{/* One policy's settings, as YAML. Takes {Values, name}. */}}
{{- define "cluster-lifecycle.settings" -}}
{{- $settings := deepCopy (.Values.settings | default dict) -}}

{{- if not ($settings.lookups).serviceAccount -}}
  {{- with .Values.kubewarden -}}
    {{- $account := printf "system:serviceaccount:%s:%s" .namespace .policyServerAccount -}}
    {{- $_ := set $settings "lookups" (set ($settings.lookups | default dict) "serviceAccount" $account) -}}
  {{- end -}}
{{- end -}}

{{- if .Values.splitClusterRules -}}
  {{- $rules := $settings.rules | default dict -}}
  {{- $rule := "nutanix-address-clash" -}}
  {{- if eq .name "clusters" -}}
    {{- $_ := set $settings "rules" (set $rules $rule "ignore") -}}
  {{- else if eq .name "nutanix-clusters" -}}
    {{- $_ := set $settings "rules" (dict "all" "ignore" $rule (coalesce (get $rules $rule) $rules.all "deny")) -}}
  {{- end -}}
{{- end -}}
{{- toYaml $settings -}}
{{- end -}}
