# Builds the packages for each system, and drafts a release with them when a version tag is pushed.
# It publishes nothing: see docs/releasing.md.
name: Release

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
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install the oldest Rust that we support
        run: |
          version=$(sed -n 's/^rust-version = "\([0-9.]*\)".*/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal
          rustup override set "$version"
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - name: Install what scripts/link-in-order needs
        if: matrix.target == 'x86_64-unknown-linux-gnu'
        run: sudo apt-get update && sudo apt-get install --yes valgrind
      - name: Build
        run: |
          binary=$(scripts/release-build)
          echo "BINARY=$binary" >> "$GITHUB_ENV"
      - name: Check that the binary installs and guards
        run: scripts/package-smoke "$BINARY"
      - name: Check that the tag is the crate's version
        if: github.ref_type == 'tag'
        run: test "$("$BINARY" --version)" = "forestall ${GITHUB_REF_NAME#v}"
      - name: Pack
        run: |
          python -m pip install wheel
          python packaging/pack.py "$BINARY" dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist
          if-no-files-found: error

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - name: Add the npm launcher, the marketplace, and the Homebrew and Scoop files
        run: python3 packaging/index.py dist "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - name: Draft the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        working-directory: dist
        run: |
          sha256sum forestall* marketplace.json > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes ./*
