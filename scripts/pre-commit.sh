#!/bin/sh
# The pre-commit hook: builds the checker on first use, in pre-commit's own clone of this revision, and runs it.
# pre-commit's Rust support builds only the root package, which is the module, and ignores Cargo.lock.
set -eu

project=$(cd "$(dirname "$0")/.." && pwd)
root=$project/target/pre-commit

if [ ! -x "$root/bin/cluster-lifecycle-check" ]; then
  if ! command -v cargo >/dev/null; then
    echo 'cluster-lifecycle-check: the hook builds the checker with cargo, which is not on PATH. See https://rustup.rs' >&2
    exit 2
  fi
  # From the project's folder, where the checked repository's toolchain and Cargo settings do not apply.
  (cd "$project" && CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$root/build} \
    cargo install --quiet --locked --path cli --bin cluster-lifecycle-check --root "$root")
  rm -rf "$root/build"
fi

# pre-commit names the start of a push or of a range. With nothing to commit, as under --all-files in CI,
# every object is judged in full. A --base among the hook's args comes later, and wins.
if [ -n "${PRE_COMMIT_FROM_REF-}" ]; then
  set -- "--base=$PRE_COMMIT_FROM_REF" "$@"
elif ! git diff --quiet HEAD -- 2>/dev/null; then
  set -- --base=HEAD "$@"
fi
exec "$root/bin/cluster-lifecycle-check" "$@"
