- id: cluster-lifecycle-check
  name: cluster-lifecycle-check
  description: Checks HyperShift, ROSA and Cluster API manifests. Needs the command on PATH.
  # A pool is judged against its cluster, so the whole tree is read, not only the staged files.
  entry: cluster-lifecycle-check .
  language: system
  pass_filenames: false
  # Deleting a file can change a verdict too, and pre-commit does not count deleted files.
  always_run: true
