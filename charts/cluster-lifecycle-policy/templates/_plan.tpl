{{/*
The policies to install, as JSON: a map from each chosen platform to a list of policies. Each has
the fields in data/platforms.yaml, and these:

  name      the end of its name, with the version if it has one
  version   the one API version that it is sent, if its kind comes in several
  audited   whether the audit scanner runs it
  runs      "nutanix" or "general", if it runs only that share of the rules on Clusters
*/}}
{{- define "cluster-lifecycle.plan" -}}
{{- $kinds := .Files.Get "data/kinds.yaml" | fromYaml -}}
{{- $platforms := include "cluster-lifecycle.platforms" . | fromJson -}}
{{- $auditedVersion := include "cluster-lifecycle.auditedVersion" . -}}
{{- $plan := dict -}}
{{- range $platform := .Values.platforms -}}
  {{- $policies := list -}}
  {{- range $name, $policy := get $platforms $platform -}}
    {{- $audited := and (has "CREATE" .operations) (not .admissionOnly) -}}
    {{- if gt (len (get $kinds (first .judges)).versions) 1 -}}
      {{- range $.Values.clusterApiVersions -}}
        {{- $own := dict "name" (print $name "-" .) "version" . "audited" (and $audited (eq . $auditedVersion)) -}}
        {{- $policies = append $policies (merge $own $policy) -}}
      {{- end -}}
    {{- else -}}
      {{- $policies = append $policies (merge (dict "name" $name "audited" $audited) $policy) -}}
    {{- end -}}
  {{- end -}}
  {{- $_ := set $plan $platform $policies -}}
{{- end -}}
{{- toJson $plan -}}
{{- end -}}

{{/* data/platforms.yaml as JSON, with the rules on Clusters divided so that each finding comes once. */}}
{{- define "cluster-lifecycle.platforms" -}}
{{- $platforms := .Files.Get "data/platforms.yaml" | fromYaml -}}
{{- $general := index $platforms "cluster-api" "clusters" -}}
{{- $nutanix := set (get $platforms.nutanix "nutanix-clusters") "runs" "nutanix" -}}
{{- if .Values.splitClusterRules -}}
  {{- $_ := set $general "runs" "general" -}}
{{- else if has "cluster-api" .Values.platforms -}}
  {{- /* The policy of cluster-api runs every rule on every Cluster. */ -}}
  {{- $_ := unset $platforms.nutanix "nutanix-clusters" -}}
{{- else -}}
  {{- /*
  A Cluster on Nutanix is held to the general rules too. The audit ignores match conditions, and
  would hold every other Cluster to them, so they get a policy that it does not run.
  */ -}}
  {{- $own := dict "runs" "general" "conditions" $nutanix.conditions "admissionOnly" true -}}
  {{- $_ := set $platforms.nutanix "nutanix-clusters-general" (merge $own $general) -}}
{{- end -}}
{{- toJson $platforms -}}
{{- end -}}

{{/*
The one version in which Cluster API's kinds are audited: the newest of clusterApiVersions that the
cluster serves, or simply the newest where Helm sees none. The audit writes an object's report once
for each version that it reads, and the last one replaces every policy's results from the others.
*/}}
{{- define "cluster-lifecycle.auditedVersion" -}}
{{- $served := list -}}
{{- range .Values.clusterApiVersions -}}
  {{- $apiVersion := print "cluster.x-k8s.io/" . -}}
  {{- if or ($.Capabilities.APIVersions.Has $apiVersion) ($.Capabilities.APIVersions.Has (print $apiVersion "/Cluster")) -}}
    {{- $served = append $served . -}}
  {{- end -}}
{{- end -}}
{{- $served | default .Values.clusterApiVersions | sortAlpha | last -}}
{{- end -}}
