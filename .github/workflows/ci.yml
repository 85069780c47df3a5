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
        # One test runs the last release beside this one.
        with: { fetch-depth: 0 }
      - run: apt-get update -qq && apt-get install -y -qq python3-venv python3-pip python3-dev
      - uses: mamba-org/setup-micromamba@v2
        with: { init-shell: none }
      - run: git config --global --add safe.directory "$PWD"
      - run: make lint test
      - shell: bash
        run: |
          programs=$(.ci/install --thorough)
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

  macos:
    runs-on: macos-15
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: "3.12" }
      - run: make test

  # The client alone, as the stack does not run on Windows.
  windows:
    runs-on: windows-2025
    timeout-minutes: 15
    defaults: { run: { shell: bash } }
    env: { BACKSTAY_URL: "http://127.0.0.1:1", BACKSTAY_TOKEN: none }
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with: { python-version: "3.12" }
      - run: pip install --constraint constraints.txt './plugin[cli]'
      - run: backstay --help && backstay tools
      - run: backstay connect claude && backstay connect codex && backstay disconnect claude
      - run: echo '{}' | backstay-hook claude
      - run: backstay run -- python --version
      # It scans the checkout, and then finds no stack.
      - run: (backstay search "retry" || true) 2>&1 | grep "Cannot reach"

  images:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    strategy:
      matrix: { target: [app, lsp, web, node] }
    steps:
      - uses: actions/checkout@v4
      - run: docker build --file deploy/Dockerfile --target ${{ matrix.target }} --tag backstay-${{ matrix.target }} .
