name: cluster-lifecycle-check
description: Checks a change to HyperShift, ROSA and Cluster API manifests, with no cluster
branding:
  icon: shield
  color: blue

inputs:
  paths:
    description: Files, folders or globs to check, one a line
    default: .
  base:
    description: The Git revision to compare with. By default, what the pull request or push is based on
    default: ""
  settings:
    description: A file with the policy's settings, its manifest, or the chart's values
    default: ""
  strict:
    description: Whether to fail on what could not be checked
    default: "false"
  args:
    description: More arguments for the checker, one a line and without quotes
    default: ""
  working-directory:
    description: Where the repository is checked out
    default: .
  version:
    description: The checker's release. By default, the action's own
    default: ""
  release-url:
    description: A mirror of that release's files
    default: ""
  sha256:
    description: The checksum that the binary must have. By default, the one in the release's checksums.txt
    default: ""

runs:
  using: composite
  steps:
    - name: Check the manifests
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_SETTINGS: ${{ inputs.settings }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_VERSION: ${{ inputs.version }}
        INPUT_RELEASE_URL: ${{ inputs.release-url }}
        INPUT_SHA256: ${{ inputs.sha256 }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        MERGE_GROUP_BASE: ${{ github.event.merge_group.base_sha }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        PUSH_BASE: ${{ github.event.before }}
