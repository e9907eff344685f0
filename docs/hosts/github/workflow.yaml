name: Node groups
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
    - uses: actions/checkout@v5
    # Name the repository and the commit that you take capa-annotator from.
    - uses: OWNER/capa-annotator@COMMIT
      with:
        paths: .
        stale: "true"
