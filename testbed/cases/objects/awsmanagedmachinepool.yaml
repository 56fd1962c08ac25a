apiVersion: infrastructure.cluster.x-k8s.io/v1beta2
kind: AWSManagedMachinePool
metadata:
  name: data-pool-0
  namespace: clusters
spec:
  amiType: AL2023_x86_64_STANDARD
