#!/usr/bin/env bats
# Drives the real kwctl on annotated-policy.wasm. Run it with `make e2e-tests`, which writes the fixtures.

bats_require_minimum_version 1.11.0

fixtures=${CARGO_TARGET_DIR:-target}/e2e

# The empty trust config keeps kwctl off the network, and the empty home keeps your own kwctl settings out.
kwctl_run() {
  run --separate-stderr env HOME="$BATS_TEST_TMPDIR" XDG_CONFIG_HOME= XDG_CACHE_HOME= KUBECONFIG=/dev/null RUST_BACKTRACE=0 \
    "${KWCTL:-kwctl}" run --sigstore-trust-config test_data/offline-sigstore.json "$@" annotated-policy.wasm
  printf '%s\n' "$output" "${stderr-}"
}

# Runs one of a rule's examples, with the rule set to deny and its host calls replayed.
run_example() {
  kwctl_run --request-path "$fixtures/$1/$2.json" --settings-path "$fixtures/$1/settings.json" \
    --allow-context-aware --replay-host-capabilities-interactions "$fixtures/$1/$2.replay.yml"
  [[ $status -eq 0 ]]
  # The policy survives a failed lookup, so a wrong replay shows only as a warning or a leftover.
  [[ $output != *'"warnings":['* ]]
  [[ $stderr != *'have not been replayed'* ]]
}

denies_and_accepts() {
  run_example "$1" bad
  [[ $output == *'"allowed":false'* ]]
  [[ $output == *"\"message\":\"[$1] "* ]]
  [[ $output == *"\"denied\":\"$1\""* ]]
  run_example "$1" fixed
  [[ $output == *'"allowed":true'* ]]
}

# The loop is over the reference pages and not the fixtures, so that a rule with no fixtures fails.
for page in docs/rules/*.md; do
  rule=$(basename "$page" .md)
  bats_test_function --description "$rule denies its example and accepts the fix" -- denies_and_accepts "$rule"
done

@test "a kind that is not granted is a warning that names the grant" {
  kwctl_run --request-path test_data/nodepool-ahead.json
  [[ $status -eq 0 ]]
  [[ $output == *'"allowed":true'* ]]
  [[ $output == *"not checked: cannot read HostedCluster: add it to the policy's contextAwareResources"* ]]
}

@test "bad settings are refused with the key and what it takes" {
  kwctl_run --request-path test_data/nodepool-ahead.json --settings-json '{"releases": {"minimum": 4.20}}'
  [[ $status -ne 0 ]]
  [[ $stderr == *'releases.minimum takes an OpenShift minor'*'quote it'* ]]
}
