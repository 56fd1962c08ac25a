{{/* Keeps deletions, status updates and relabelling away from the policy server. A DELETE has no object. */}}
{{- define "cluster-lifecycle.conditions.write" -}}
- name: not-being-deleted
  expression: "request.operation in ['CREATE', 'UPDATE'] && !has(object.metadata.deletionTimestamp)"
- name: spec-or-waivers-changed
  expression: >-
    request.operation != 'UPDATE' ||
    (has(object.spec) ? object.spec : {}) != (has(oldObject.spec) ? oldObject.spec : {}) ||
    (has(object.metadata.annotations) ? object.metadata.annotations : {}) !=
    (has(oldObject.metadata.annotations) ? oldObject.metadata.annotations : {}) ||
    ['velero.io/restore-name', 'topology.cluster.x-k8s.io/owned'].exists(label,
    (has(object.metadata.labels) && label in object.metadata.labels) !=
    (has(oldObject.metadata.labels) && label in oldObject.metadata.labels))
{{- end -}}

{{/* Matches a Cluster that has the variables of the Nutanix runtime extensions, or of the provider's own ClusterClass. */}}
{{- define "cluster-lifecycle.conditions.onNutanix" -}}
- name: on-nutanix
  expression: >-
    object != null && has(object.spec) && has(object.spec.topology) && has(object.spec.topology.variables) &&
    object.spec.topology.variables.exists(v, has(v.name) && (v.name == 'prismCentralEndpoint' ||
    v.name == 'clusterConfig' && has(v.value) && type(v.value) == map && 'nutanix' in v.value))
{{- end -}}

{{/* Kubewarden copies only matchExpressions to the webhook, so each of matchLabels is repeated there. */}}
{{- define "cluster-lifecycle.namespaceSelector" -}}
{{- $selector := deepCopy . -}}
{{- range $key, $value := .matchLabels -}}
  {{- $expression := dict "key" $key "operator" "In" "values" (list $value) -}}
  {{- $_ := set $selector "matchExpressions" (append ($selector.matchExpressions | default list) $expression) -}}
{{- end -}}
{{- toYaml $selector -}}
{{- end -}}
