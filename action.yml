name: bsm
description: Check a mod or a game with bsm, and show each finding on its line.
branding:
  icon: check-circle
  color: orange

inputs:
  path:
    description: The folder of the mod or the game.
    default: .
  args:
    description: More options for `bsm check`, separated by spaces, such as `--game ck3 --deny-warnings`.
    default: ""
  check:
    description: With `false`, bsm is only put on the PATH for later steps.
    default: "true"

runs:
  using: composite
  steps:
    - name: Install bsm
      shell: bash
      env:
        GH_TOKEN: ${{ github.token }}
        GH_REPO: ${{ github.action_repository }}
      # The release of the action's own version, whether a tag or a commit names the action.
      run: |
        version=$(sed -n 's/^project(bsm VERSION \([0-9.]*\) .*/\1/p' "$GITHUB_ACTION_PATH/CMakeLists.txt")
        gh release download "v$version" --dir "$RUNNER_TEMP/bsm" --clobber \
          --pattern SHA256SUMS --pattern "bsm-$version-${RUNNER_OS,,}-x86_64.*"
        bash "$GITHUB_ACTION_PATH/.github/install-bsm" "$RUNNER_TEMP/bsm"
    - name: Check
      if: inputs.check == 'true'
      shell: bash
      env:
        FOLDER: ${{ inputs.path }}
        ARGS: ${{ inputs.args }}
      run: |
        read -r -d '' -a options <<< "$ARGS" || true
        bsm check "$FOLDER" --format github "${options[@]}"
