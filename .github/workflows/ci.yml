name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  host:
    runs-on: ubuntu-latest
    # Debian 12 has the clang-format that the sources follow, and a hipcc.
    container: rust:1.95-bookworm
    env:
      HIPPRIM_DENY_WARNINGS: 1
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - name: Install tools
        run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          apt-get update
          apt-get install -y --no-install-recommends clang-format libclang-dev shellcheck python3-pip hipcc libamdhip64-dev libmpich-dev
          pip install --break-system-packages ruff mypy
          GOBIN=/usr/local/bin go install github.com/rhysd/actionlint/cmd/actionlint@latest
          rustup component add clippy rustfmt
      - run: ci/lint
      - run: ci/test-host
      - run: ci/check-kernels gfx90a gfx1030
        env:
          PACKAGE: hipprim

  rocm:
    # Set the repository variable once a runner exists. Pull requests never run on your machines.
    if: github.event_name == 'push' && vars.HAS_ROCM_RUNNER == 'true'
    runs-on: [self-hosted, linux, rocm]
    env:
      HIPPRIM_DEVICE: rocm
    steps:
      - uses: actions/checkout@v4
      - run: ci/test-rocm
      - run: ci/regression-gate "$HOME/hipprim-baseline.toml"
