- id: cluster-lifecycle-check
  name: cluster-lifecycle-check
  description: Checks HyperShift, ROSA and Cluster API manifests. The first run builds the checker with cargo.
  # A pool is judged against its cluster, so the whole tree is read, not only the staged files.
  entry: scripts/pre-commit.sh .
  language: script
  pass_filenames: false
  # Deleting a file can change a verdict too, and pre-commit does not count deleted files.
  always_run: true
