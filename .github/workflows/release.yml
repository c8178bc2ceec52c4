# Builds the full program on each system, tries it there, and for a tag drafts a release.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # A Linux build needs a C library as new as its builder's, so those are the older images.
        os: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    env:
      CGO_ENABLED: "1"
      GOFLAGS: -trimpath
      MACOSX_DEPLOYMENT_TARGET: "12.0"
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-go@v7
        with:
          go-version: stable
          cache: false

      - name: Find DuckDB's version
        id: duckdb
        run: |
          go mod download github.com/duckdb/duckdb-go-bindings
          bindings=$(go list -m -f '{{.Dir}}' github.com/duckdb/duckdb-go-bindings)
          tag=$(jq -er .duckdb_version "$bindings/duckdb-release.json")
          echo "tag=$tag" >>"$GITHUB_OUTPUT"
      - name: Get the licences of what DuckDB bundles
        uses: actions/checkout@v7
        with:
          repository: duckdb/duckdb
          ref: ${{ steps.duckdb.outputs.tag }}
          path: .tools/duckdb
          persist-credentials: false
          sparse-checkout-cone-mode: false
          sparse-checkout: |
            LICENSE*
            NOTICE*

      - name: Build the archive
        env:
          DUCKDB_SOURCE: .tools/duckdb
          TAG: ${{ github.ref_type == 'tag' && github.ref_name || '' }}
        run: |
          [[ -z $TAG || $TAG == "v$(<VERSION)" ]] || { echo "the tag is not v$(<VERSION), which the file VERSION gives" >&2 && exit 1; }
          scripts/release

      - name: Run both jobs, a parallel table-diff and the server from the unpacked archive
        timeout-minutes: 5
        run: |
          archive=$(echo "$PWD"/dist/sqlparity-*)
          mkdir "$RUNNER_TEMP/unpacked"
          cd "$RUNNER_TEMP/unpacked"
          if [[ $archive == *.zip ]]; then 7z x "$archive"; else tar -xzf "$archive"; fi
          mv sqlparity-* sqlparity
          "$GITHUB_WORKSPACE/scripts/smoke" "$PWD/sqlparity/sqlparity" "$PWD/sqlparity/examples"

      - name: Build the wheel, and run the same from a fresh environment
        timeout-minutes: 10
        run: |
          pipx install uv
          wheel=$(scripts/wheel "$RUNNER_TEMP/unpacked/sqlparity" "$PWD/dist")
          cd "$RUNNER_TEMP"
          uv venv env
          uv pip install --python env "$wheel"
          programs=$PWD/env/bin
          [[ -d $programs ]] || programs=$PWD/env/Scripts
          "$GITHUB_WORKSPACE/scripts/smoke" "$programs/sqlparity" "$GITHUB_WORKSPACE/examples"
          "$programs/python" "$GITHUB_WORKSPACE/python/tests/smoke.py"

      - name: Try Windows paths and az.cmd, with no compiler on PATH
        if: runner.os == 'Windows'
        timeout-minutes: 5
        shell: pwsh
        working-directory: ${{ runner.temp }}/unpacked/sqlparity
        run: |
          $cli = New-Item -ItemType Directory "$env:RUNNER_TEMP\Azure CLI (x86)"
          Set-Content "$cli\az.cmd" '@echo {"accessToken": "stand-in"}'
          $env:PATH = "$cli;$env:SystemRoot\System32"
          .\sqlparity.exe diff .\examples\warehouse\dev "$PWD\examples\warehouse\prod" --fail-on-destructive
          if ($LASTEXITCODE -ne 3) { exit 1 }
          .\sqlparity.exe table-diff .\examples\data\dev\orders.csv "$PWD\examples\data\prod\orders.csv" --on OrderId --fail-on-diff
          if ($LASTEXITCODE -ne 2) { exit 1 }
          if (-not (.\sqlparity.exe doctor | Select-String "the Azure CLI's token")) { exit 1 }

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.os }}
          path: dist/sqlparity-*
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      actions: read
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - name: Draft the release
        run: |
          gh run download "$GITHUB_RUN_ID" --dir built
          mv built/*/sqlparity-* .
          sha256sum sqlparity-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes sqlparity-* SHA256SUMS
