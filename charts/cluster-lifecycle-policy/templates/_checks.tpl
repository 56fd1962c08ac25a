{{/* Refuses the mistakes that the schema cannot express. */}}
{{- define "cluster-lifecycle.checks" -}}
{{- $releases := (.Values.settings).releases | default dict -}}
{{- if and $releases.minimum $releases.maximum -}}
  {{- $minimum := include "cluster-lifecycle.minor" $releases.minimum | atoi -}}
  {{- $maximum := include "cluster-lifecycle.minor" $releases.maximum | atoi -}}
  {{- if gt $minimum $maximum -}}
    {{- fail (printf "settings.releases.minimum (%s) must not be above settings.releases.maximum (%s)" $releases.minimum $releases.maximum) -}}
  {{- end -}}
{{- end -}}

{{- range $value := list "controlPlanes" "infrastructure" -}}
  {{- if and (get $.Values $value) (not (has "cluster-api" $.Values.platforms)) -}}
    {{- fail (printf "%s has no effect without cluster-api; add that to platforms" $value) -}}
  {{- end -}}
{{- end -}}

{{- /* The placeholder may be rendered, but not for a cluster that runs Kubewarden. */ -}}
{{- $placeholder := printf "registry://registry.example.com/%s:%s" .Chart.Name .Chart.AppVersion -}}
{{- if and (eq .Values.module $placeholder) (.Capabilities.APIVersions.Has "policies.kubewarden.io/v1/PolicyServer") -}}
  {{- fail (printf "module is the placeholder %s; set it to the reference that you pushed the module to" $placeholder) -}}
{{- end -}}
{{- end -}}

{{/* Gives a minor as a number that can be compared: 18 for 4.18, and 23 for 5.0, which is the same release as 4.23. */}}
{{- define "cluster-lifecycle.minor" -}}
{{- $parts := trimPrefix "v" . | splitList "." -}}
{{- add (last $parts | atoi) (eq (first $parts) "5" | ternary 23 0) -}}
{{- end -}}
