# EC2 is asked only if the repository has the variable SNAPSHOT_ROLE_ARN; see docs/snapshot.md.
name: Refresh the instance types
on:
  schedule:
  - cron: "17 5 * * 1"
  workflow_dispatch:
permissions:
  contents: write
  id-token: write
  pull-requests: write
jobs:
  refresh:
    runs-on: ubuntu-latest
    env:
      CATALOG: pkg/internal/ec2/catalog
    steps:
    - uses: actions/checkout@v5
      with:
        persist-credentials: false # the generator runs the tables' newest code
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
    - run: |
        make refresher
        cp "$CATALOG/snapshot.txt" "$RUNNER_TEMP"
    - if: vars.SNAPSHOT_ROLE_ARN != ''
      uses: aws-actions/configure-aws-credentials@v5
      with:
        role-to-assume: ${{ vars.SNAPSHOT_ROLE_ARN }}
        aws-region: us-east-1
    - if: vars.SNAPSHOT_ROLE_ARN != ''
      run: bin/ec2-snapshot refresh --file "$CATALOG/snapshot.txt"
    - id: refresh
      run: |
        make types LATEST=1 >"$RUNNER_TEMP/changes.md"
        echo >>"$RUNNER_TEMP/changes.md"
        bin/ec2-snapshot diff "$RUNNER_TEMP/snapshot.txt" "$CATALOG/snapshot.txt" >>"$RUNNER_TEMP/changes.md"
        if ! git diff --exit-code -I '^date ' -I '^source ' -- "$CATALOG" >/dev/null; then
          echo changed=true >>"$GITHUB_OUTPUT"
        fi
    - if: steps.refresh.outputs.changed == 'true'
      run: |
        head -c 60000 "$RUNNER_TEMP/changes.md" >"$RUNNER_TEMP/body.md"
        # Messages and docs give the snapshot's date.
        make golden test || printf '\n**`make test` fails** with this data.\n' >>"$RUNNER_TEMP/body.md"
    - if: steps.refresh.outputs.changed == 'true'
      uses: peter-evans/create-pull-request@v7
      with:
        branch: refresh-snapshot
        title: Refresh the instance types
        commit-message: Refresh the instance types
        body-path: ${{ runner.temp }}/body.md
