apiVersion: v2
name: cluster-lifecycle-policy
description: A Kubewarden policy that refuses changes which would leave a HyperShift, ROSA or Cluster API controller stuck
type: application
version: 0.3.0
appVersion: v0.3.0
keywords: [kubewarden, hypershift, rosa, cluster-api, eks, aws, nutanix]
annotations:
  artifacthub.io/license: Apache-2.0
