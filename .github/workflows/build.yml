# Builds, tests and packages atrest. A tag such as v0.2.0 also makes a release with the packages and their checksums.
name: Build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    container:
      # The packages need a glibc as new as the one they are built with, so this is the oldest system they are for.
      image: swift:6.3-bookworm
      # Scripts/test-packages mounts /proc in the systems that it makes.
      options: --privileged
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: Scripts/install-dependencies astcenc libsnappy1v5 nodejs
      - run: Scripts/test
      - run: Scripts/package
      - run: Scripts/test-packages
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.runner }}
          path: dist
          if-no-files-found: error

  macos:
    runs-on: macos-26
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: Scripts/test
      - run: Scripts/install-with-brew
      - run: brew test local/atrest/atrest
      - run: Scripts/package-source dist "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - uses: actions/upload-artifact@v7
        with:
          name: macos
          path: dist
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [linux, macos]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Check that the tag is the version
        run: ls "atrest-${GITHUB_REF_NAME#v}-source.tar.gz"
      - name: Write the checksums
        run: sha256sum atrest* > SHA256SUMS
      - name: Attach the packages
        run: |
          if gh release view "$GITHUB_REF_NAME" > /dev/null 2>&1; then
            gh release upload "$GITHUB_REF_NAME" --clobber atrest* SHA256SUMS
          else
            gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes atrest* SHA256SUMS
          fi
