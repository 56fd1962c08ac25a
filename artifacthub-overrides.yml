# These replace what `kwctl scaffold artifacthub` writes under the same keys.
provider:
  name: cluster-lifecycle-policy
install: |
  Install the Helm chart. It grants the RBAC that the lookups need, and lets writes through while the policy server is down:
  ```console
  helm install cluster-lifecycle oci://registry.example.com/charts/cluster-lifecycle-policy \
    --namespace kubewarden --set 'platforms={hypershift}' --set settings.rules.all=warn
  ```
  The platforms are `hypershift`, `rosa`, `aws`, `nutanix`, `cluster-api` and `eks`. With `rules.all=warn` no rule denies yet; take it out once the warnings are dealt with.

  Without Helm, apply your platform's manifest from the release, such as `hypershift.yaml`. A policy made from the module's metadata alone fails closed, has no RBAC, and is not audited unless the cluster serves every kind.
