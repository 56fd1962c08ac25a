# `make generate` writes this file from the engine. A kind that is listed here is judged and granted only
# if the values choose one of its providers.

AWSManagedControlPlane: [eks]
KubeadmControlPlane: [kubeadm]
