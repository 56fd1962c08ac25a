#!/usr/bin/env bash
# The GitHub action: installs the released checker, finds the base, and reports. action.yml sets its variables.
# It keeps to bash 3.2, which is what macOS has.
set -euo pipefail

project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d "${RUNNER_TEMP:-/tmp}/cluster-lifecycle-check.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

# GitHub drops a summary that is over 1 MiB.
SUMMARY_BYTES=900000

fail() {
  local message=${1//%/%25}
  message=${message//$'\r'/%0D}
  echo "::error title=cluster-lifecycle-check::${message//$'\n'/%0A}"
  exit 2
}

download() {
  curl --fail --silent --show-error --location --globoff --retry 3 --connect-timeout 20 --max-time 300 \
    --output "$scratch/$2" --url "$1/$2" || fail "cannot download $1/$2"
}

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum --algorithm 256; fi | cut -d ' ' -f 1
}

# Sets $checker.
install_checker() {
  local target
  case $(uname -sm) in
    'Linux x86_64') target=x86_64-unknown-linux-musl ;;
    'Linux aarch64') target=aarch64-unknown-linux-musl ;;
    'Darwin arm64') target=aarch64-apple-darwin ;;
    MINGW*x86_64 | MSYS*x86_64) target=x86_64-pc-windows-msvc.exe ;;
    *) fail "no binary is released for $(uname -sm); build one with cargo install" ;;
  esac
  # Not the action's ref, which may be a commit.
  local version=${INPUT_VERSION:-$(sed -n 's/^version = "\(.*\)".*/\1/p' "$project/Cargo.toml")}
  local repository=${ACTION_REPOSITORY:-${GITHUB_REPOSITORY-}}
  local release=${INPUT_RELEASE_URL:-${GITHUB_SERVER_URL:-https://github.com}/$repository/releases/download/v${version#v}}
  local name=cluster-lifecycle-check-$target expected=${INPUT_SHA256-} actual

  if [[ -z $expected ]]; then
    download "${release%/}" checksums.txt
    expected=$(awk -v name="$name" '$2 == name { print $1 }' "$scratch/checksums.txt")
    [[ $expected ]] || fail "the release's checksums.txt does not list $name"
  fi
  download "${release%/}" "$name"
  checker=$scratch/$name
  actual=$(sha256 <"$checker")
  [[ $actual == "$expected" ]] || fail "$name has the checksum $actual, not $expected"
  chmod +x "$checker"
}

commit_of() { git rev-parse --quiet --verify --end-of-options "$1^{commit}"; }

# Sets $base to the commit of $1 in this clone, or else of $2 in its origin.
# A shallow clone gets its whole history, without which the checker cannot tell a downgrade from a revert.
fetch_base() {
  local fetch=(git fetch --quiet --no-tags --no-recurse-submodules) head is_shallow
  local advice="check out with fetch-depth: 0, or leave persist-credentials on"
  head=$(commit_of HEAD) || fail "$PWD is not a Git checkout; run actions/checkout first"
  is_shallow=$(git rev-parse --is-shallow-repository)
  if $is_shallow; then fetch+=(--unshallow); fi
  if ! base=$(commit_of "$1"); then
    "${fetch[@]}" -- origin "$2" "$head" || fail "cannot fetch the base $1; if it exists, $advice"
    base=$(commit_of FETCH_HEAD)
  elif $is_shallow && ! "${fetch[@]}" -- origin "$base" "$head"; then
    echo "::warning title=cluster-lifecycle-check::cannot fetch the history, so a downgrade may pass as a revert; $advice"
  fi
}

# Sets $base, which stays empty for an event that has none, such as a schedule.
find_base() {
  local event_base=${MERGE_GROUP_BASE:-${PUSH_BASE-}}
  base=
  if [[ ${GITHUB_EVENT_NAME-} == pull_request_target && $(commit_of HEAD) == "${GITHUB_SHA-}" ]]; then
    fail "pull_request_target checks out the base branch, so the change would go unchecked; run on pull_request"
  elif [[ ${INPUT_BASE-} ]]; then
    # A colon or a leading plus would make it a refspec, which writes to a branch.
    [[ $INPUT_BASE != *:* && $INPUT_BASE != [+-]* ]] || fail "base takes a branch, tag or commit, not $INPUT_BASE"
    fetch_base "$INPUT_BASE" "${INPUT_BASE#origin/}"
  elif [[ ${GITHUB_BASE_REF-} ]]; then
    # The event's own base commit can be older than the one that GitHub merged the pull request into.
    fetch_base "origin/$GITHUB_BASE_REF" "refs/heads/$GITHUB_BASE_REF"
  elif [[ $event_base == *[!0]* ]]; then
    fetch_base "$event_base" "$event_base"
  elif [[ $event_base && ${DEFAULT_BRANCH-} ]]; then
    # The first push of a branch has zeros for its base. If it adds no commit, there is no change to judge.
    fetch_base "origin/$DEFAULT_BRANCH" "refs/heads/$DEFAULT_BRANCH"
    if git merge-base --is-ancestor HEAD "$base"; then base=; fi
  fi
  if [[ $base ]]; then base=$(git merge-base "$base" HEAD || echo "$base"); fi
}

# Sets $arguments.
read_inputs() {
  local line match
  arguments=()
  if [[ ${INPUT_SETTINGS-} ]]; then arguments+=("--settings=$INPUT_SETTINGS"); fi
  case ${INPUT_STRICT:-false} in
    true) arguments+=(--strict) ;;
    false) ;;
    *) fail "strict takes true or false, not $INPUT_STRICT" ;;
  esac
  while read -r line; do
    if [[ $line ]]; then arguments+=("$line"); fi
  done <<<"${INPUT_ARGS-}"
  arguments+=(--)
  while read -r line; do
    if [[ -z $line ]]; then
      continue
    elif [[ -e $line ]]; then
      arguments+=("$line")
    else
      # One that matches nothing is left for the checker to report.
      while IFS= read -r match; do arguments+=("$match"); done < <(compgen -G "$line" || printf '%s\n' "$line")
    fi
  done <<<"${INPUT_PATHS:-.}"
}

# The report quotes a pull request's files, so the runner must take no command from it.
print_report() {
  local token
  token=$(head -c 32 /dev/urandom | sha256)
  printf '::stop-commands::%s\n%s\n::%s::\n' "$token" "$(cat "$scratch/report")" "$token"
}

write_summary() {
  case $1 in
    0) echo '### cluster-lifecycle-check: passed' ;;
    1) echo '### cluster-lifecycle-check: failed' ;;
    *) echo '### cluster-lifecycle-check: could not check' ;;
  esac
  echo
  if [[ $base ]]; then echo "Compared with $base."; else echo 'There is no base, so every object is judged in full.'; fi
  echo
  if [[ ! -e $scratch/summary ]]; then
    # The checker stopped before it had a report. Indented, its error is a code block that nothing inside can close.
    tr '\r' ' ' <"$scratch/report" | sed 's/^/    /' >"$scratch/summary"
  fi
  if (($(wc -c <"$scratch/summary") > SUMMARY_BYTES)); then
    # The last line is dropped, since a part of a line could leave its text unescaped.
    head -c "$SUMMARY_BYTES" "$scratch/summary" | sed '$d'
    printf '\nThe rest is in the log.\n'
  else
    cat "$scratch/summary"
  fi
}

cd -- "${INPUT_WORKING_DIRECTORY:-.}" 2>/dev/null || fail "working-directory: there is no folder $INPUT_WORKING_DIRECTORY"
read_inputs
install_checker
find_base

status=0
"$checker" ${base:+"--base=$base"} "--output=github=$scratch/annotations" "--output=markdown=$scratch/summary" \
  "${arguments[@]}" >"$scratch/report" 2>&1 </dev/null || status=$?
print_report
write_summary "$status" >>"${GITHUB_STEP_SUMMARY:-/dev/null}"
if [[ -e $scratch/annotations ]]; then cat "$scratch/annotations"; fi
exit "$status"
