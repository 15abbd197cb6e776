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
      - uses: actions/checkout@v7
      - run: git config --global --add safe.directory '*'
      - run: .ci/run

  # These take their libraries from conda-forge, which has no tinygltf, and hold the program to the goldens.
  goldens:
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: macos-26
            options: -DCMAKE_BUILD_TYPE=Release -DCMAKE_OSX_DEPLOYMENT_TARGET=13.3
            prefix: ""
            program: build/native/ticktape
          - os: windows-2022
            options: -G "Visual Studio 17 2022" -A x64
            prefix: /Library
            program: build/native/Release/ticktape.exe
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash -el {0}
    steps:
      - uses: actions/checkout@v7
      - uses: mamba-org/setup-micromamba@v3
        with:
          environment-name: ticktape
          create-args: >-
            cli11 eigen fast_float fmt giflib libarchive libhwy libpng nlohmann_json pcre2
            tinyobjloader tomlplusplus utfcpp xxhash zlib
          init-shell: bash
      - uses: actions/checkout@v7
        with:
          repository: syoyo/tinygltf
          ref: v2.7.0
          path: build/tinygltf
      - run: >-
          cmake -B build/native ${{ matrix.options }} -DTICKTAPE_INSTALL=OFF
          "-DCMAKE_PREFIX_PATH=$CONDA_PREFIX${{ matrix.prefix }}" "-Dtinygltf_INCLUDE_DIR=$GITHUB_WORKSPACE/build/tinygltf"
      - run: cmake --build build/native --config Release --parallel 3
      - run: ${{ matrix.program }} check replays tests/reference tests/frozen --allow unread-input

  full:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      options: --privileged
    strategy:
      fail-fast: false
      matrix:
        stage: [compilers, platforms, packages, standalone, workflows, newest, sanitizers, parsers, kits, blender, models, maths, bare]
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends bzip2 ca-certificates git
      - uses: actions/checkout@v7
      - run: git config --global --add safe.directory '*'
      - if: contains(fromJSON('["platforms", "workflows", "newest"]'), matrix.stage)
        uses: mamba-org/setup-micromamba@v3
      - run: .ci/full ${{ matrix.stage }}
