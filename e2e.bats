#!/usr/bin/env bats
# Drives the real kwctl on annotated-policy.wasm. `make generate` writes test_data/rules.

bats_require_minimum_version 1.5.0

# The empty trust config keeps kwctl off the network, and the empty home keeps your own kwctl settings out.
kwctl_run() {
  run --separate-stderr env HOME="$BATS_TEST_TMPDIR" XDG_CONFIG_HOME= XDG_CACHE_HOME= KUBECONFIG=/dev/null RUST_BACKTRACE=0 \
    "${KWCTL:-kwctl}" run --sigstore-trust-config test_data/offline-sigstore.json "$@" annotated-policy.wasm
  printf '%s\n' "$output" "${stderr-}"
}

# Runs one of a rule's examples, with the rule set to deny and its host calls replayed.
run_example() {
  local rule=$1 example="test_data/rules/$1.$2" replay=()
  if [[ -f $example.replay.yml ]]; then
    replay=(--allow-context-aware --replay-host-capabilities-interactions "$example.replay.yml")
  fi
  kwctl_run --request-path "$example.json" --settings-json "{\"rules\": {\"$rule\": \"deny\"}}" "${replay[@]}"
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

@test "pool-version-skew" { denies_and_accepts pool-version-skew; }
@test "pool-matches-cluster" { denies_and_accepts pool-matches-cluster; }
@test "release-supported" { denies_and_accepts release-supported; }
@test "upgrade-path" { denies_and_accepts upgrade-path; }
@test "network-type" { denies_and_accepts network-type; }
@test "minimum-kubelet-version" { denies_and_accepts minimum-kubelet-version; }
@test "version-gate" { denies_and_accepts version-gate; }
@test "nutanix-address-clash" { denies_and_accepts nutanix-address-clash; }
@test "dedicated-host" { denies_and_accepts dedicated-host; }
@test "stranded-pool" { denies_and_accepts stranded-pool; }
@test "cluster-upgradeable" { denies_and_accepts cluster-upgradeable; }
@test "pool-architecture" { denies_and_accepts pool-architecture; }
@test "network-overlap" { denies_and_accepts network-overlap; }

@test "every rule has a test above" {
  for example in test_data/rules/*.bad.json; do
    grep -qF "{ denies_and_accepts $(basename "$example" .bad.json); }" "$BATS_TEST_FILENAME"
  done
}

@test "a kind that is not granted is a warning that names the grant" {
  kwctl_run --request-path test_data/rules/pool-version-skew.bad.json
  [[ $status -eq 0 ]]
  [[ $output == *'"allowed":true'* ]]
  [[ $output == *"not checked: cannot read HostedCluster: add it to the policy's contextAwareResources"* ]]
}

@test "bad settings are refused with the key and what it takes" {
  kwctl_run --request-path test_data/rules/dedicated-host.fixed.json --settings-json '{"releases": {"minimum": 4.20}}'
  [[ $status -ne 0 ]]
  [[ $stderr == *'releases.minimum takes an OpenShift minor'*'quote it'* ]]
}
