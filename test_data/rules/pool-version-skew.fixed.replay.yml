- type: Exchange
  request: |
    !KubernetesGetResource
    api_version: "hypershift.openshift.io/v1beta1"
    disable_cache: true
    field_masks: null
    kind: "HostedCluster"
    name: "prod"
    namespace: "clusters"
  response:
    type: Success
    payload: |
      {"apiVersion":"hypershift.openshift.io/v1beta1","kind":"HostedCluster","metadata":{"name":"prod","namespace":"clusters"},"spec":{"release":{"image":"quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}}}
- type: Exchange
  request: |
    !KubernetesGetResource
    api_version: "v1"
    disable_cache: false
    field_masks: null
    kind: "ConfigMap"
    name: "supported-versions"
    namespace: "hypershift"
  response:
    type: Success
    payload: |
      {"apiVersion":"v1","data":{"server-version":"3ee9615567acffaf3e3ee25c2ca2942d650565cf","supported-versions":"{\"versions\":[\"5.1\",\"5.0\",\"4.23\",\"4.22\",\"4.21\",\"4.20\",\"4.19\",\"4.18\",\"4.17\",\"4.16\",\"4.15\",\"4.14\"]}"},"kind":"ConfigMap","metadata":{"labels":{"hypershift.openshift.io/supported-versions":"true"},"name":"supported-versions","namespace":"hypershift"}}
