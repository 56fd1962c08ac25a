# What a fleet in production sets: twenty releases pinned by digest, and the accounts that may waive.
# The host sends all of it with every request. The digests are made up.
skip:
  users:
    - system:serviceaccount:argocd:argocd-application-controller
    - system:serviceaccount:flux-system:kustomize-controller
    - system:serviceaccount:velero:velero
    - break-glass@example.com
  groups:
    - platform-admins
    - system:masters
releases:
  images:
    quay.io/openshift-release-dev/ocp-release@sha256:491b941610041b308fca8e3aa0dc9cad1ea8a656cdc6102dc01d194221e1bc37: 4.17.9
    quay.io/openshift-release-dev/ocp-release@sha256:a8ba73f95675eb8d06bcb5991d5649af7d893215768f26c09ad560ebd1f1b55f: 4.17.15
    quay.io/openshift-release-dev/ocp-release@sha256:42a9f3bd73a799f33ced1337602f150812141074f761909ebf3f59bf24aa8d03: 4.17.21
    quay.io/openshift-release-dev/ocp-release@sha256:f6834a5d4088dcb7f9db2b89c24dcdb5fad07c0a5bb69bffb49fffea0fcacb2f: 4.17.30
    quay.io/openshift-release-dev/ocp-release@sha256:88c385d233510736d667cdca2240109024095d9d7682c67cbebd2b5cdc66b23a: 4.17.38
    quay.io/openshift-release-dev/ocp-release@sha256:f5f18c9bbb5f114533f32d905afe8c6bdbd6d27c1f32a93d4716228090b91a90: 4.18.5
    quay.io/openshift-release-dev/ocp-release@sha256:e1a0ad594db3a5d5d50e9e25d7b235af20f84f5def41537f127febe525b834f2: 4.18.9
    quay.io/openshift-release-dev/ocp-release@sha256:e3d2c1af546cd1f6abc843fa1ed9ac157514dbba3383566d4dc2486ff4d557ab: 4.18.14
    quay.io/openshift-release-dev/ocp-release@sha256:31354f013e94919831dbb29688ced228c2316805ad8d0e8083a807fb0ac38eac: 4.18.21
    quay.io/openshift-release-dev/ocp-release@sha256:ca574e38d90564171ad10df18328938a21d484b9931430b26aecc7510b121884: 4.18.26
    quay.io/openshift-release-dev/ocp-release@sha256:9919508a67d4e874f6042b233ee93844fb5bc352695bcea2c08b2afd2d6de5b2: 4.19.2
    quay.io/openshift-release-dev/ocp-release@sha256:9cc389b1d8574ac58ec983d3fd71cac40dda842503c1a61cd67a2f985bf063e2: 4.19.7
    quay.io/openshift-release-dev/ocp-release@sha256:572d6184c7aa5e6af4dd9389d737d41578e6c3967aaba70e91f8f5ebfb6caaa7: 4.19.10
    quay.io/openshift-release-dev/ocp-release@sha256:6195fb4bf240b29e1f464de1b484251a23c3daace9d59e17841b14eec99e9325: 4.19.15
    quay.io/openshift-release-dev/ocp-release@sha256:a2f6e27d63a004d63ee7a1fd585591b27b43128595128d1724b4569dd20cc309: 4.19.19
    quay.io/openshift-release-dev/ocp-release@sha256:c4988c3b6cd2b68a3c9ef82152fe2cd2b8594f445ae6fd87430f11c1849be92c: 4.20.1
    quay.io/openshift-release-dev/ocp-release@sha256:5720191db283e764712271c8da9f6bf76a1bfb974859c08e6c816d3930d98432: 4.20.3
    quay.io/openshift-release-dev/ocp-release@sha256:0414e2be548a0672d755811da2281cd48a877c8b99594148093548c9ebc51c1f: 4.20.5
    quay.io/openshift-release-dev/ocp-release@sha256:c93090eb0d2a4736885abeb79c91680cfd01fda46464f83456b085d4dc8239f0: 4.20.8
    quay.io/openshift-release-dev/ocp-release@sha256:8d02ce250b78ae80d607f364c6dceb5ca97acb0e08ad8dd0df73f49c3016d82c: 4.20.10
