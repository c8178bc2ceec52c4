name: sqlparity
description: Check a SQL schema, or compare two schemas or two sets of rows, and show the result on the pull request
branding:
  icon: database
  color: blue

inputs:
  command:
    description: check, diff, compare, data-diff or another command. With install, it only puts sqlparity on the PATH
    default: check
  source:
    description: The first side. For check, the default is the working directory
    default: ""
  target:
    description: The second side. For diff in a pull request, the default is the source at the merge base, which needs fetch-depth 0
    default: ""
  args:
    description: More flags. Quotes keep words together, and nothing is expanded
    default: ""
  working-directory:
    description: Where to run, and where sqlparity.yaml is looked for
    default: .

outputs:
  exit-code:
    description: The command's exit code
    value: ${{ steps.run.outputs.exit-code }}
  report:
    description: The folder that has the reports and scripts
    value: ${{ steps.run.outputs.report }}

runs:
  using: composite
  # Inputs reach the shell only as variables, so that no text in them is run.
  steps:
    - id: locate
      name: Name the build
      shell: bash
      env:
        INPUT_COMMAND: ${{ inputs.command }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action" locate
    - id: cached
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.locate.outputs.folder }}
        key: ${{ steps.locate.outputs.key }}
    - if: steps.cached.outputs.cache-hit != 'true'
      uses: actions/setup-go@v6
      with:
        go-version-file: ${{ github.action_path }}/go.mod
        cache: false
    - if: steps.cached.outputs.cache-hit != 'true'
      name: Build sqlparity
      shell: bash
      env:
        CGO_ENABLED: ${{ steps.locate.outputs.cgo }}
        FOLDER: ${{ steps.locate.outputs.folder }}
      run: go build -C "$GITHUB_ACTION_PATH" -buildvcs=false -o "$FOLDER/" ./cmd/sqlparity
    # Saved now, since a gate that fires would keep a later step from it.
    - if: steps.cached.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.locate.outputs.folder }}
        key: ${{ steps.locate.outputs.key }}
    - id: run
      if: inputs.command != 'install'
      name: Run sqlparity
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_SOURCE: ${{ inputs.source }}
        INPUT_TARGET: ${{ inputs.target }}
        INPUT_ARGS: ${{ inputs.args }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action" run
