{{/*
The start of every object's name. All are cluster-wide, so it differs from release to release.
"release-name" is what `helm template` calls a release that was given no name.
*/}}
{{- define "cluster-lifecycle.fullname" -}}
{{- if .Values.fullnameOverride -}}
  {{- .Values.fullnameOverride -}}
{{- else if eq .Release.Name "release-name" -}}
  cluster-lifecycle
{{- else if hasPrefix "cluster-lifecycle" .Release.Name -}}
  {{- .Release.Name -}}
{{- else -}}
  cluster-lifecycle-{{ .Release.Name }}
{{- end -}}
{{- end -}}

{{/* An object's metadata. Takes {chart, name} and, optionally, the object's default annotations. */}}
{{- define "cluster-lifecycle.metadata" -}}
{{- $values := .chart.Values -}}
metadata:
  name: {{ include "cluster-lifecycle.fullname" .chart }}-{{ .name }}
  labels:
    {{- merge (dict "app.kubernetes.io/name" "cluster-lifecycle-policy") ($values.commonLabels | default dict) | toYaml | nindent 4 }}
  {{- with merge dict ($values.commonAnnotations | default dict) (.annotations | default dict) }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end -}}

{{/* The namespace of Kubewarden's service accounts. Rancher installs Kubewarden into one of its own. */}}
{{- define "cluster-lifecycle.kubewardenNamespace" -}}
{{- $rancher := "cattle-kubewarden-system" -}}
{{- .Values.kubewarden.namespace | default (eq .Release.Namespace $rancher | ternary $rancher "kubewarden") -}}
{{- end -}}
