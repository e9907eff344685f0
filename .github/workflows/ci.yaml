name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
    - uses: actions/checkout@v5
      with:
        fetch-depth: 0 # make apidiff reads the released commits
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
    - uses: mamba-org/setup-micromamba@v2
    - run: make test-race
    - run: make image ENGINE=docker
    # buildah's chroot isolation needs root.
    - run: |
        git config --global --add safe.directory '*'
        sudo --preserve-env env "PATH=$PATH" "HOME=$HOME" bash .ci/run
