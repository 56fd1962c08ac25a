apiVersion: hypershift.openshift.io/v1beta1
kind: HostedCluster
metadata:
  name: prod
  namespace: clusters
spec:
  release:
    image: quay.io/openshift-release-dev/ocp-release:4.18.5-multi
