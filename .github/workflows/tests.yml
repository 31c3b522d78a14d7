# The quick tests on three systems. `.ci/run` is the whole check.
name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  quick:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, python: "3.11" }
          - { os: ubuntu-latest, python: "3.14" }
          - { os: macos-latest, python: "3.13" }
          - { os: windows-latest, python: "3.12" }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: ${{ matrix.python }}
          cache: pip
          cache-dependency-path: constraints.txt
      - run: pip install --constraint constraints.txt --editable . hypothesis pytest pytest-xdist
      - run: >-
          pytest --numprocesses auto --ignore tests/core/test_static_types.py
          tests/core tests/envs tests/game tests/storage tests/release
      - run: gin-rummy train --steps 1000 --out runs/first
      - run: gin-rummy evaluate runs/first/policy.safetensors champion --matches 20
      - run: echo hint | gin-rummy play --terminal
