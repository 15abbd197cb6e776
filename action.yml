name: ticktape check
description: Runs replays against their goldens and expectations, puts what changed into the job's summary, and uploads the report if one fails.

inputs:
  paths:
    description: Replays, or folders to search for them. One on each line. By default those of ticktape.toml, or without that file `replays`.
    default: ""
  arguments:
    description: More arguments for `ticktape check`, such as --shard=1/2. One on each line.
    default: ""
  program:
    description: An executable of ticktape, if you have one. Otherwise it is downloaded, which needs a Linux x64 runner.
    default: ""
  version:
    description: The release to download, from the repository of this action.
    default: v0.3.0
  artifact:
    description: The name of the uploaded report. Jobs of a matrix need different names.
    default: ticktape-report

runs:
  using: composite
  steps:
    # Inputs reach the script as variables, so that none is ever taken for shell code.
    - shell: bash
      env:
        CHECK_PATHS: ${{ inputs.paths }}
        CHECK_ARGUMENTS: ${{ inputs.arguments }}
        CHECK_PROGRAM: ${{ inputs.program }}
        CHECK_RELEASE: ${{ github.server_url }}/${{ github.action_repository }}/releases/download/${{ inputs.version }}
      run: '"$GITHUB_ACTION_PATH/scripts/action-check"'
    - if: failure()
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.artifact }}
        path: ${{ runner.temp }}/ticktape-report
