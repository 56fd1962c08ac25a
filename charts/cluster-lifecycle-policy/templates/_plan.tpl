{{/*
The policies to install, as JSON: a map from each chosen platform to a list of policies. Each has
the fields in data/platforms.yaml, without the kinds of providers that were not chosen, and these:

  name            the end of its name, with the version if it has one
  version         the one API version that it is sent, if its kind comes in several
  isOneOfSeveral  whether the kind's other versions have policies of their own
  audited         whether the audit scanner runs it
  deletes         whether it is sent deletions, and not writes
  runs            "nutanix" or "general", if it runs only that share of the rules on Clusters
*/}}
{{- define "cluster-lifecycle.plan" -}}
{{- $kinds := .Files.Get "data/kinds.yaml" | fromYaml -}}
{{- $providersOf := .Files.Get "data/providers.yaml" | fromYaml -}}
{{- $platforms := include "cluster-lifecycle.platforms" . | fromJson -}}
{{- $choices := include "cluster-lifecycle.choices" . | fromJson -}}
{{- $plan := dict -}}
{{- range $platform := $choices.platforms -}}
  {{- $policies := list -}}
  {{- range $name, $policy := get $platforms $platform -}}
    {{- range $field := list "gets" "lists" -}}
      {{- $readable := dict "kinds" (get $policy $field) "chosen" $choices.readable "providersOf" $providersOf -}}
      {{- $_ := include "cluster-lifecycle.chosenKinds" $readable | fromJsonArray | set $policy $field -}}
    {{- end -}}
    {{- $guarded := dict "kinds" .judges "chosen" $choices.guarded "providersOf" $providersOf -}}
    {{- $kind := get $kinds (first .judges) | first -}}
    {{- if has "DELETE" .operations -}}
      {{- /* This grants nothing more for each kind that it is sent, so it honours the label on all of them. */ -}}
      {{- $policies = append $policies (merge (dict "name" (print $platform "-" $name) "audited" false "deletes" true) $policy) -}}
    {{- else if not (include "cluster-lifecycle.chosenKinds" $guarded | fromJsonArray) -}}
      {{- /* The user does not run this provider. */ -}}
    {{- else if gt (len $kind.versions) 1 -}}
      {{- $versions := $kind.isOfClusterApi | default false | ternary $.Values.clusterApiVersions $kind.versions -}}
      {{- $auditedVersion := include "cluster-lifecycle.auditedVersion" $ -}}
      {{- if not $kind.isOfClusterApi -}}
        {{- $auditedVersion = include "cluster-lifecycle.newestServed" (dict "chart" $ "kind" $kind "name" (first .judges)) -}}
      {{- end -}}
      {{- range $versions -}}
        {{- $audited := and (not $policy.admissionOnly) (eq . $auditedVersion) -}}
        {{- $own := dict "name" (print $name "-" .) "version" . "audited" $audited "isOneOfSeveral" (gt (len $versions) 1) -}}
        {{- $policies = append $policies (merge $own $policy) -}}
      {{- end -}}
    {{- else -}}
      {{- $policies = append $policies (merge (dict "name" $name "audited" (not .admissionOnly)) $policy) -}}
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

{{/* The same for a provider's kind, whose versions do not follow Cluster API's. Takes {chart, kind, name}. */}}
{{- define "cluster-lifecycle.newestServed" -}}
{{- $newest := last .kind.versions -}}
{{- range .kind.versions -}}
  {{- if $.chart.Capabilities.APIVersions.Has (printf "%s/%s/%s" $.kind.group . $.name) -}}
    {{- $newest = . -}}
  {{- end -}}
{{- end -}}
{{- $newest -}}
{{- end -}}
