{{/*
What the user has chosen, as JSON:

  platforms  the platforms to install
  guarded    the platforms, control planes and infrastructure providers whose kinds may be judged
  readable   those whose kinds may be read
*/}}
{{- define "cluster-lifecycle.choices" -}}
{{- $values := .Values -}}
{{- $namesControlPlanes := kindIs "slice" $values.controlPlanes -}}
{{- $controlPlanes := $namesControlPlanes | ternary $values.controlPlanes (list "kubeadm") -}}
{{- $guarded := concat $values.platforms $controlPlanes ($values.infrastructure | default list) -}}

{{- /* A provider that has a platform may be guarded by another release, so it is read until the user names theirs. */ -}}
{{- $readable := $guarded -}}
{{- if not $namesControlPlanes -}}
  {{- $readable = append $readable "eks" -}}
{{- end -}}
{{- if not (kindIs "slice" $values.infrastructure) -}}
  {{- $readable = concat $readable (list "aws" "nutanix") -}}
{{- end -}}

{{- $platforms := $values.platforms -}}
{{- if has "eks" $guarded -}}
  {{- $platforms = append $platforms "eks" | uniq -}}
  {{- $readable = append $readable "aws" -}}
{{- end -}}
{{- toJson (dict "platforms" $platforms "guarded" $guarded "readable" $readable) -}}
{{- end -}}

{{/* The kinds that every install has, or that one of the chosen providers has, as JSON. Takes {kinds, chosen, providersOf}. */}}
{{- define "cluster-lifecycle.chosenKinds" -}}
{{- $kept := list -}}
{{- range $kind := .kinds -}}
  {{- $providers := get $.providersOf $kind | default list -}}
  {{- $isKept := not $providers -}}
  {{- range $providers -}}
    {{- $isKept = or $isKept (has . $.chosen) -}}
  {{- end -}}
  {{- if $isKept -}}
    {{- $kept = append $kept $kind -}}
  {{- end -}}
{{- end -}}
{{- toJson $kept -}}
{{- end -}}
