name: CI

on:
  push: { branches: [main], tags: ["v*"] }
  pull_request:

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    # .ci/install is written for Debian, as root.
    container: { image: "node:22-bookworm", options: --init }
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: apt-get update -qq && apt-get install -y -qq python3-venv python3-pip python3-dev
      - uses: mamba-org/setup-micromamba@v2
        with: { init-shell: none }
      - run: git config --global --add safe.directory "$PWD"
      - run: make lint test
      - shell: bash
        run: |
          programs=$(.ci/install)
          eval "$programs"
          buf lint proto
          make test-programs
          .venv/bin/pytest -m "thorough and not compose"

  compose:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: pipx install hermes-agent==0.19.0
      - run: npm install --global @anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3
      - run: make test-compose && .venv/bin/pytest -m "thorough and compose"

  images:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      matrix: { target: [app, lsp, web, node] }
    steps:
      - uses: actions/checkout@v4
      - run: docker build --file deploy/Dockerfile --target ${{ matrix.target }} --tag backstay-${{ matrix.target }} .
