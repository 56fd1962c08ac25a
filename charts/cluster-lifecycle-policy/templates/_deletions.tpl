{{/*
Sends only the deletions that deletion-guard may refuse. All others, and so every teardown by a known
controller, go through even while the policy server is down. A DELETE has an oldObject and no object.
*/}}
{{- define "cluster-lifecycle.conditions.protected" -}}
{{- $accounts := .Files.Get "data/accounts.yaml" | fromYaml -}}
{{- $named := ((.Values.settings).deletionGuard).controllers -}}
{{- $letThrough := concat $accounts.garbageCollectors (kindIs "slice" $named | ternary $named $accounts.controllers) -}}
- name: protected
  expression: >-
    has(oldObject.metadata.labels) && 'cluster-lifecycle-policy/protect' in oldObject.metadata.labels &&
    oldObject.metadata.labels['cluster-lifecycle-policy/protect'] == 'true'
- name: not-leaving-already
  expression: >-
    !has(oldObject.metadata.deletionTimestamp) && !(has(oldObject.metadata.annotations) &&
    'clusterctl.cluster.x-k8s.io/delete-for-move' in oldObject.metadata.annotations)
# These are the garbage collector's accounts, and those in settings.deletionGuard.controllers.
- name: not-from-a-controller
  expression: >-
    !(request.userInfo.username in [
    {{- range $letThrough }}
    {{ toJson . }},
    {{- end }}
    ])
{{- end -}}

{{/* An outage must not refuse a deletion that the policy itself would only warn of. */}}
{{- define "cluster-lifecycle.deletionFailurePolicy" -}}
{{- $rules := (.Values.settings).rules | default dict -}}
{{- $action := coalesce (get $rules "deletion-guard") $rules.all "deny" | lower -}}
{{- if and (eq .Values.mode "protect") (eq $action "deny") -}}
  {{- .Values.deletionFailurePolicy | default "Fail" -}}
{{- else -}}
  Ignore
{{- end -}}
{{- end -}}
