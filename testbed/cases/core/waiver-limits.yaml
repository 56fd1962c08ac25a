# The settings that limit waivers, and the waiver of one risk. The edges of a term need a fixed clock, and
# are tested in engine/src/judge/who_may_waive.rs.
rules: [skip, dedicated-host, upgrade-risk, release-supported]
anchors:
  - &bad-host {hostAffinity: host}
  - &waived {cluster-lifecycle-policy/skip: dedicated-host}
  - &far-off {cluster-lifecycle-policy/skip: dedicated-host, cluster-lifecycle-policy/skip-until: "2999-01-31"}
  - &a-month {skip: {maxDays: 30}}
  - &forbidden {skip: {forbiddenRules: [dedicated-host]}}
  - &too-old
    from: hostedcluster
    metadata: {annotations: {hypershift.openshift.io/skip-release-image-validation: "true"}}
    spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.13.9-multi"}}
  - &two-risks
    from: hostedcluster
    status:
      version:
        conditionalUpdates:
          - release: {version: 4.18.9}
            risks: [{name: SlowVolumeAttach, url: "https://example.com/slow"}, {name: LostRoutes}]
            conditions: [{type: Recommended, status: "False"}]
  - &to-4-18-9 {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.9-multi"}}
  - &deny-risks {rules: {upgrade-risk: deny}}
cases:
  # skip.maxDays
  - name: a waiver with no expiry waives nothing where one is demanded
    create: {from: awsmachine, metadata: {annotations: *waived}, spec: *bad-host}
    settings: *a-month
    expect: {deny: [dedicated-host], warn: [skip], mentions: [demands an expiry, 30 days]}
  - name: nor does one that ends after the longest term
    create: {from: awsmachine, metadata: {annotations: *far-off}, spec: *bad-host}
    settings: *a-month
    expect: {deny: [dedicated-host], warn: [skip], mentions: [skip.maxDays]}
  - name: a waiver within the term is honoured
    create: {from: awsmachine, metadata: {annotations: *far-off}, spec: *bad-host}
    settings: {skip: {maxDays: 400000}}
    expect: {warn: [dedicated-host], mentions: [skipped]}
  - name: whoever sets a waiver ahead of its use learns that it will not count
    old: {from: awsmachine}
    change: {metadata: {annotations: *waived}}
    settings: *a-month
    expect: {warn: [skip], lookups: 0}
  - name: an old waiver does not disturb an update that nothing judges
    old: {from: awsmachine, metadata: {annotations: *waived}}
    change: {metadata: {annotations: {team: web}}}
    settings: *a-month
    expect: {quiet: true}
  - name: the audit reports a stored waiver that has no expiry
    audit: {from: awsmachine, metadata: {annotations: *waived}}
    settings: *a-month
    expect: {warn: [skip]}
  - name: HyperShift's annotation, which cannot expire, is not honoured where an expiry is demanded
    create: *too-old
    settings: *a-month
    expect: {deny: [release-supported]}
  - name: a term must be a whole number of days
    settings: {skip: {maxDays: 30d}}
    expect: {invalid: true, mentions: [skip.maxDays]}

  # skip.forbiddenRules
  - name: a forbidden rule cannot be waived by name
    create: {from: awsmachine, metadata: {annotations: *waived}, spec: *bad-host}
    settings: *forbidden
    expect: {deny: [dedicated-host], warn: [skip], mentions: [skip.forbiddenRules], hides: [To waive]}
  - name: nor by the waiver all
    create: {from: awsmachine, metadata: {annotations: {cluster-lifecycle-policy/skip: all}}, spec: *bad-host}
    settings: *forbidden
    expect: {deny: [dedicated-host]}
  - name: nor by HyperShift's annotation
    create: *too-old
    settings: {skip: {forbiddenRules: [release-supported]}}
    expect: {deny: [release-supported]}
  - name: other rules can still be waived
    create: {from: awsmachine, metadata: {annotations: *waived}, spec: *bad-host}
    settings: {skip: {forbiddenRules: [upgrade-path]}}
    expect: {warn: [dedicated-host]}
  - name: every rule can be forbidden at once
    create: {from: awsmachine, metadata: {annotations: *waived}, spec: *bad-host}
    settings: {skip: {forbiddenRules: [all]}}
    expect: {deny: [dedicated-host], warn: [skip]}
  - name: a restore is not refused by a forbidden rule
    create: {from: awsmachine, metadata: {labels: {velero.io/restore-name: march}}, spec: *bad-host}
    settings: *forbidden
    expect: {warn: [dedicated-host]}
  - name: a forbidden rule must exist
    settings: {skip: {forbiddenRules: [upgrade-paths]}}
    expect: {invalid: true, mentions: [upgrade-paths]}

  # The rules that only the checker runs
  - name: their IDs are valid in the settings and in a waiver
    create: {from: awsmachine, metadata: {annotations: {cluster-lifecycle-policy/skip: "crd-schema, template-edit"}}}
    settings: {rules: {provider-webhook: warn}, skip: {forbiddenRules: [missing-reference]}}
    expect: {quiet: true}

  # One risk of the update graph
  - name: accepting one risk leaves the other
    old: *two-risks
    change: {metadata: {annotations: {cluster-lifecycle-policy/skip: upgrade-risk/SlowVolumeAttach}}, spec: *to-4-18-9}
    settings: *deny-risks
    expect: {deny: [upgrade-risk], mentions: [LostRoutes], hides: [SlowVolumeAttach]}
  - name: accepting both lets the upgrade go
    old: *two-risks
    change:
      metadata: {annotations: &both {cluster-lifecycle-policy/skip: "upgrade-risk/SlowVolumeAttach, upgrade-risk/lostroutes"}}
      spec: *to-4-18-9
    settings: *deny-risks
    expect: {warn: [upgrade-risk], mentions: [skipped]}
  - name: accepted risks do not waive the rest of the rule
    old: {<<: *two-risks, metadata: {annotations: *both}}
    change: {spec: {release: {image: "quay.io/openshift-release-dev/ocp-release:4.18.2-multi"}}}
    settings: *deny-risks
    expect: {deny: [upgrade-risk], mentions: [downgrade]}
  - name: an accepted risk expires with its waiver
    old: *two-risks
    change: {metadata: {annotations: {<<: *both, cluster-lifecycle-policy/skip-until: "2020-01-31"}}, spec: *to-4-18-9}
    settings: *deny-risks
    expect: {deny: [upgrade-risk], warn: [skip]}
  - name: only someone who may waive can accept a risk
    old: *two-risks
    change: {metadata: {annotations: *both}, spec: *to-4-18-9}
    settings: {<<: *deny-risks, skip: {users: [release-bot]}}
    expect: {deny: [skip, upgrade-risk]}
  - name: no risk can be accepted where the rule may not be waived
    old: *two-risks
    change: {metadata: {annotations: *both}, spec: *to-4-18-9}
    settings: {<<: *deny-risks, skip: {forbiddenRules: [upgrade-risk]}}
    expect: {deny: [upgrade-risk], warn: [skip]}
