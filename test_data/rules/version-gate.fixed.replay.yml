- type: Exchange
  request: |
    !KubernetesGetResource
    api_version: "infrastructure.cluster.x-k8s.io/v1beta2"
    disable_cache: true
    field_masks: null
    kind: "ROSAMachinePool"
    name: "cluster-lifecycle-policy-rbac-probe"
    namespace: "clusters"
  response:
    type: Error
    message: |
      Cannot find infrastructure.cluster.x-k8s.io/v1beta2/ROSAMachinePool named 'cluster-lifecycle-policy-rbac-probe' inside of namespace 'Some("clusters")'
- type: Exchange
  request: |
    !KubernetesListResourceNamespace
    api_version: "infrastructure.cluster.x-k8s.io/v1beta2"
    field_masks: ["spec.version"]
    field_selector: null
    kind: "ROSAMachinePool"
    label_selector: null
    namespace: "clusters"
  response:
    type: Success
    payload: |
      {"apiVersion":"infrastructure.cluster.x-k8s.io/v1beta2","items":[],"kind":"ROSAMachinePoolList","metadata":{}}
