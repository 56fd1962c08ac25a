{{/*
The policies to install, as JSON: a map from each platform to a list of
{name, kinds, gets, lists, version}. Only Cluster API's own kinds have a version here.
*/}}
{{- define "cluster-lifecycle.plan" -}}
{{- $kinds := .Files.Get "data/kinds.yaml" | fromYaml -}}
{{- $platforms := .Files.Get "data/platforms.yaml" | fromYaml -}}
{{- $split := .Values.splitClusterRules -}}
{{- if and (has "cluster-api" .Values.platforms) (not $split) -}}
  {{- /* Its policy judges every Cluster, and the audit would report a second one's findings again. */ -}}
  {{- $_ := unset $platforms.nutanix "nutanix-clusters" -}}
{{- end -}}

{{- $plan := dict -}}
{{- range $platform := .Values.platforms -}}
  {{- $policies := list -}}
  {{- range $name, $judged := get $platforms $platform -}}
    {{- $gets := list -}}
    {{- $lists := list -}}
    {{- /* nutanix-address-clash looks nothing up. */ -}}
    {{- if not (and $split (eq $name "nutanix-clusters")) -}}
      {{- range $judged -}}
        {{- $gets = concat $gets ((get $kinds .).gets | default list) -}}
        {{- $lists = concat $lists ((get $kinds .).lists | default list) -}}
      {{- end -}}
    {{- end -}}
    {{- $policy := dict "name" $name "kinds" $judged "gets" (uniq $gets) "lists" (uniq $lists) -}}
    {{- if (get $kinds (first $judged)).version -}}
      {{- $policies = append $policies $policy -}}
    {{- else -}}
      {{- range $.Values.clusterApiVersions -}}
        {{- $policies = append $policies (merge (dict "version" .) $policy) -}}
      {{- end -}}
    {{- end -}}
  {{- end -}}
  {{- $_ := set $plan $platform $policies -}}
{{- end -}}
{{- toJson $plan -}}
{{- end -}}
