# `make generate` writes this file from the engine. It has the accounts whose deletions are let through:
# the garbage collector's, and the default of the setting deletionGuard.controllers.

garbageCollectors:
  - system:serviceaccount:kube-system:generic-garbage-collector
  - system:kube-controller-manager

controllers:
  - system:serviceaccount:capi-system:capi-manager
  - system:serviceaccount:capa-system:capa-controller-manager
  - system:serviceaccount:hypershift:operator
