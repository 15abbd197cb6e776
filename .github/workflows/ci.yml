name: CI
on:
  push:
  pull_request:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  run:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: .ci/run

  full:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      options: --privileged
    strategy:
      fail-fast: false
      matrix:
        stage: [compilers, platforms, newest, sanitizers, parsers, browser, maths, bare]
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - if: matrix.stage == 'newest'
        uses: mamba-org/setup-micromamba@v2
      - run: .ci/full ${{ matrix.stage }}
