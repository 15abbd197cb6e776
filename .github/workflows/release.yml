name: Release
on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    container: debian:12
    steps:
      - run: apt-get update -qq && apt-get install -y -qq --no-install-recommends ca-certificates git
      - uses: actions/checkout@v7
      - run: git config --global --add safe.directory '*'
      - name: Build the Linux executable and the Windows zip, and try both
        run: .ci/full standalone
      - name: Check that the tag is the program's version
        run: test "$(build/packages/ticktape-linux-x86_64 --version)" = "ticktape ${GITHUB_REF_NAME#v}"
      - run: scripts/package debian
      - uses: actions/upload-artifact@v7
        with:
          name: packages
          path: build/packages

  action:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: packages
          path: packages
      - uses: ./
        with:
          program: packages/ticktape-linux-x86_64
          paths: replays

  publish:
    needs: action
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: packages
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --title "ticktape ${GITHUB_REF_NAME#v}" --notes "" ./*
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
