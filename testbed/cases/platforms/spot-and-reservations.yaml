# How the AWS provider reads Spot options and reservation IDs.
rules: [launch-options, dedicated-host]

cases:
  # The provider reads the price from options that are not there, and panics.
  - name: a Spot pool with no spotMarketOptions is denied
    create: {from: awsmachinepool, spec: {awsLaunchTemplate: {marketType: Spot}}}
    expect: {deny: [launch-options], mentions: [spotMarketOptions]}
    remedies: [{spec: {awsLaunchTemplate: {spotMarketOptions: {}}}}]
  - name: beside a mixedInstancesPolicy, which excludes those options, marketType must go
    create: {from: awsmachinepool, spec: {mixedInstancesPolicy: {overrides: [{instanceType: m6i.large}]}, awsLaunchTemplate: {marketType: Spot}}}
    expect: {deny: [launch-options], mentions: [remove marketType], hides: [add spotMarketOptions]}
    remedies: [{spec: {awsLaunchTemplate: {marketType: null}}}]
  - name: a stored pool that lacks them may still change
    old: {from: awsmachinepool, spec: {awsLaunchTemplate: {marketType: Spot}}}
    change: {spec: {awsLaunchTemplate: {capacityReservationPreference: None}}}
    expect: {quiet: true}
  - name: empty options are enough
    create: {from: awsmachinepool, spec: {awsLaunchTemplate: {marketType: Spot, spotMarketOptions: {}}}}
    expect: {quiet: true}
  - name: a machine template needs none
    create: {from: awsmachinetemplate, spec: {template: {spec: {marketType: Spot}}}}
    expect: {quiet: true}
  - name: to the provider, an empty reservation ID is a reservation
    create: {from: awsmachinetemplate, spec: {template: {spec: {capacityReservationId: "", capacityReservationPreference: Open}}}}
    expect: {deny: [launch-options]}
    remedies: [{spec: {template: {spec: {capacityReservationId: null}}}}]
  - name: so it rules out Spot too
    create: {from: awsmachine, spec: {capacityReservationId: "", spotMarketOptions: {}}}
    expect: {deny: [launch-options], mentions: [even an empty one]}
  - name: and a dedicated host
    create: {from: awsmachine, spec: {capacityReservationId: "", tenancy: host}}
    expect: {deny: [dedicated-host]}
