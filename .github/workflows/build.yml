name: Build

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    container: node:${{ matrix.node }}-bookworm
    strategy:
      matrix:
        include:
          - { node: 20, steps: tools lint build tidy test docs variants package }
          - { node: 22, steps: tools build test }
          - { node: 24, steps: tools build test }
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update && apt-get install -y python3-pip
      - run: git config --global --add safe.directory '*'
      - run: bash .ci/run ${{ matrix.steps }}

  # Not in a container, where ThreadSanitizer may not turn off address randomisation.
  sanitizers:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - run: npm ci --ignore-scripts
      - run: bash .ci/run sanitize

  # A clone builds with each platform's own compiler, and with Clang on Linux.
  clone:
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2022]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - if: runner.os == 'macOS'
        run: brew install libomp
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install -y clang libomp-dev
          printf 'CXX=clang++\nEXEMPLARS_WERROR=1\n' >> "$GITHUB_ENV"
      - run: npm ci
      - run: npm test

  # Debian's wine and mmdebstrap are the ones that the release checks are known to work with.
  release:
    runs-on: ubuntu-24.04
    container: { image: 'node:22-bookworm', options: --privileged }
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: apt-get update && apt-get install -y python3-pip
      - run: bash .ci/run release
      - uses: actions/upload-artifact@v4
        with: { name: tarball, path: 'exemplars-*.tgz' }

  # The test suite on the tarball's own binaries, with no compiler.
  tarball:
    needs: release
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [macos-15, macos-15-intel, windows-2022, ubuntu-24.04-arm]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with: { node-version: 22 }
      - uses: actions/download-artifact@v4
        with: { name: tarball }
      - run: npm ci --ignore-scripts
      - run: npm run test:tarball

  alpine:
    needs: release
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm]
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { name: tarball }
      # JavaScript actions do not run in an Alpine container on arm64, so only the tests do.
      - run: >
          docker run --volume "$PWD:/source" --workdir /source node:22-alpine sh -ec
          'npm ci --ignore-scripts; npm run test:tarball'
