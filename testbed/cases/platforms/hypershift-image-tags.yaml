# Release images that do not pull what their author meant.
rules: [upgrade-risk]

cases:
  - name: a new tag on the digest that the cluster runs
    old: {from: hostedcluster}
    change: {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.20-multi@sha256:1805180518051805180518051805180518051805180518051805180518051805"}}}
    expect: {warn: [upgrade-risk], mentions: ["the tag says 4.18.20, but the digest decides what is pulled, and it is that of 4.18.5"]}
    remedies:
      - {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.20-multi"}}}
      - {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.20-multi@sha256:abababababababababababababababababababababababababababababababab"}}}

  - name: a tag that agrees with its digest is quiet
    old: {from: hostedcluster}
    change: {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi@sha256:1805180518051805180518051805180518051805180518051805180518051805"}}}
    expect: {quiet: true}

  - name: correcting the tag of a known digest is quiet
    old: {from: hostedcluster, spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.20-multi@sha256:1805180518051805180518051805180518051805180518051805180518051805"}}}
    change: {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi@sha256:1805180518051805180518051805180518051805180518051805180518051805"}}}
    expect: {quiet: true}

  - name: a new tag on a digest that only the old tag names
    old: {from: hostedcluster, spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi@sha256:abababababababababababababababababababababababababababababababab"}}}
    change: {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.20-multi@sha256:abababababababababababababababababababababababababababababababab"}}}
    expect: {warn: [upgrade-risk], mentions: ["that of 4.18.5"]}

  - name: a pool's new tag on the old digest
    old: {from: nodepool, spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.1-multi@sha256:abababababababababababababababababababababababababababababababab"}}}
    change: {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi@sha256:abababababababababababababababababababababababababababababababab"}}}
    cluster: [{from: hostedcluster}]
    expect: {warn: [upgrade-risk], mentions: ["that of 4.18.1"]}
    remedies: [{spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi@sha256:1805180518051805180518051805180518051805180518051805180518051805"}}}]

  - name: a control plane release whose tag is not its digest's
    old: {from: hostedcluster}
    change: {spec: {controlPlaneRelease: {image: "quay.io/openshift-release-dev/ocp-release:4.18.9-multi@sha256:1805180518051805180518051805180518051805180518051805180518051805"}}}
    expect: {warn: [upgrade-risk], mentions: ["spec.controlPlaneRelease.image"]}

  - name: a misspelt architecture
    old: {from: hostedcluster}
    change: {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.30-mutli"}}}
    expect: {warn: [upgrade-risk], mentions: ["4.18.30-mutli"]}
    remedies: [{spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.30-multi"}}}]

  - name: a tag with no architecture
    create: {from: hostedcluster, spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.30"}}}
    expect: {warn: [upgrade-risk], mentions: ["cannot be pulled"]}
    remedies:
      - {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.30-x86_64"}}}
      - {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.30-rc.1-multi"}}}
      - {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.30-multi-aarch64"}}}
      - {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.30@sha256:abababababababababababababababababababababababababababababababab"}}}
      - {spec: {release: {image: "mirror.example.com/ocp-release:4.18.30"}}}

  - name: a pool's tag with Go's name for an architecture
    create: {from: nodepool, spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-amd64"}}}
    cluster: [{from: hostedcluster}]
    expect: {warn: [upgrade-risk], mentions: ["4.18.5-amd64"]}
    remedies: [{spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-x86_64"}}}]

  - name: a cluster that leaves multi
    old: {from: hostedcluster}
    change: {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.9-x86_64"}}}
    expect: {warn: [upgrade-risk], mentions: ["x86_64 only"]}
    remedies: [{spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.9-multi"}}}]

  - name: a cluster whose status alone says multi
    old: {from: hostedcluster, spec: {release: {image: "quay.io/openshift-release-dev/ocp-release@sha256:1805180518051805180518051805180518051805180518051805180518051805"}}}
    change: {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.9-x86_64"}}}
    expect: {warn: [upgrade-risk], mentions: ["x86_64 only"]}

  - name: a cluster that stays on one architecture is quiet
    old: {from: hostedcluster, spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-x86_64"}}}
    change: {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.9-x86_64"}}}
    expect: {quiet: true}

  - name: a cluster that moves to multi is quiet
    old: {from: hostedcluster, spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-x86_64"}}, status: {payloadArch: AMD64}}
    change: {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-multi"}}}
    expect: {quiet: true}

  - name: a pool that leaves multi for another architecture than its own
    old: {from: nodepool, spec: {arch: arm64}}
    change: {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-x86_64"}}}
    cluster: [{from: hostedcluster}]
    expect: {warn: [upgrade-risk], mentions: [x86_64 only, arm64 nodes]}
    remedies: [{spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.5-aarch64"}}}]
