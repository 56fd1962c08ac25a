# A small fleet for cluster-lifecycle-plan, cut down to the fields that it reads. See docs/planner.md.
apiVersion: v1
kind: ConfigMap
metadata: {name: supported-versions, namespace: hypershift}
data:
  supported-versions: '{"versions": ["4.20", "4.19", "4.18", "4.17", "4.16"]}'
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata: {name: dev, namespace: clusters}
spec:
  channel: stable-4.19
  release: {image: "quay.io/openshift-release-dev/ocp-release:4.19.41-multi"}
status:
  version: {desired: {version: 4.19.41}}
---
apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata: {name: dev-workers, namespace: clusters}
spec:
  clusterName: dev
  release: {image: "quay.io/openshift-release-dev/ocp-release:4.19.41-multi"}
status: {version: 4.19.41}
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata: {name: staging, namespace: clusters}
spec:
  channel: stable-4.19
  release: {image: "quay.io/openshift-release-dev/ocp-release:4.19.20-multi"}
status:
  version: {desired: {version: 4.19.20}}
---
apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata: {name: staging-workers, namespace: clusters}
spec:
  clusterName: staging
  release: {image: "quay.io/openshift-release-dev/ocp-release:4.19.20-multi"}
status: {version: 4.19.20}
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata: {name: prod, namespace: clusters}
spec:
  channel: stable-4.18
  release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
status:
  version: {desired: {version: 4.18.5}}
---
apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata: {name: prod-workers, namespace: clusters}
spec:
  clusterName: prod
  release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}
status: {version: 4.18.5}
---
apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata: {name: prod-gpu, namespace: clusters}
spec:
  clusterName: prod
  release: {image: "quay.io/openshift-release-dev/ocp-release:4.16.30-multi"}
status: {version: 4.16.30}
---
apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata: {name: edge, namespace: clusters}
spec:
  channel: stable-4.19
  release: {image: "quay.io/openshift-release-dev/ocp-release:4.19.42-multi"}
status:
  version: {desired: {version: 4.19.42}}
---
apiVersion: hypershift.openshift.io/v1beta1
kind: NodePool
metadata: {name: edge-workers, namespace: clusters}
spec:
  clusterName: edge
  release: {image: "quay.io/openshift-release-dev/ocp-release:4.19.42-multi"}
status: {version: 4.19.42}
---
apiVersion: controlplane.cluster.x-k8s.io/v1beta2
kind: ROSAControlPlane
metadata:
  name: shop
  namespace: rosa
  labels: {cluster.x-k8s.io/cluster-name: shop}
spec: {version: 4.19.41, channelGroup: stable}
status: {version: 4.19.41}
---
apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: ROSAMachinePool
metadata:
  name: shop-workers
  namespace: rosa
  labels: {cluster.x-k8s.io/cluster-name: shop}
spec: {version: 4.19.41}
