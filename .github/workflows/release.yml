name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  commands:
    needs: test
    strategy:
      matrix:
        include:
          - {os: ubuntu-latest, target: x86_64-unknown-linux-musl}
          - {os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl}
          - {os: macos-latest, target: aarch64-apple-darwin}
          - {os: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe}
    runs-on: ${{ matrix.os }}
    env:
      TARGET: ${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95.0 --profile default && rustup default 1.95.0
      - name: Install a C compiler for musl, which the TLS library needs
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install --yes musl-tools
          echo TARGET_CC=musl-gcc >>"$GITHUB_ENV"
      - name: Build
        run: |
          rustup target add "$TARGET"
          cargo build --locked --release --package cluster-lifecycle-check --target "$TARGET"
          mkdir dist
          for command in cluster-lifecycle-check cluster-lifecycle-plan; do
            cp "target/$TARGET/release/$command$SUFFIX" "dist/$command-$TARGET$SUFFIX"
          done
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: commands-${{ matrix.target }}
          path: dist/

  publish:
    needs: commands
    runs-on: ubuntu-latest
    permissions:
      contents: write
      id-token: write # for keyless signing
      packages: write
    steps:
      - uses: actions/checkout@de0fac2e4500dabe0009e67214ff5f5447ce83dd # v6.0.2
        with:
          persist-credentials: false
      - run: rustup toolchain install 1.95.0 --profile default && rustup default 1.95.0
      - name: Check that the tag is the version
        run: 'grep -qFx "  io.kubewarden.policy.version: ${GITHUB_REF_NAME#v}" metadata.yml'
      - uses: kubewarden/github-actions/kwctl-installer@143b9e4b11ddc47370482267383586e6f1bc7efe # v7.0.1
      - uses: kubewarden/github-actions/syft-installer@143b9e4b11ddc47370482267383586e6f1bc7efe # v7.0.1
      - uses: sigstore/cosign-installer@6f9f17788090df1f26f669e9d70d6ae9567deba6 # v4.1.2
      - uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
        with:
          pattern: commands-*
          merge-multiple: true
          path: dist
      - name: Build, push and sign the module
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          repository="ghcr.io/${GITHUB_REPOSITORY,,}"
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          make push manifests OCI_REF="$repository:$GITHUB_REF_NAME" | tee "$RUNNER_TEMP/push.log"
          digest=$(grep --only-matching --max-count=1 'sha256:[0-9a-f]\{64\}' "$RUNNER_TEMP/push.log")
          cosign sign --yes "$repository@$digest"
      - name: Push and sign the chart
        run: |
          repository="ghcr.io/${GITHUB_REPOSITORY,,}"
          make push-chart OCI_REF="$repository:$GITHUB_REF_NAME" 2>&1 | tee "$RUNNER_TEMP/chart.log"
          chart=$(sed -n 's/^Pushed: \(.*\):.*/\1/p' "$RUNNER_TEMP/chart.log")
          digest=$(sed -n 's/^Digest: //p' "$RUNNER_TEMP/chart.log")
          cosign sign --yes "$chart@$digest"
      - name: Release
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          cp annotated-policy.wasm dist/
          syft scan file:Cargo.lock --output spdx-json=dist/sbom.spdx.json
          (cd dist && sha256sum -- * >"$RUNNER_TEMP/checksums.txt")
          mv "$RUNNER_TEMP/checksums.txt" dist/
          cosign sign-blob --yes --bundle dist/checksums.txt.sigstore.json dist/checksums.txt
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
