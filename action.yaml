name: capa-annotator check
description: Put what would stop a node group from launching or scaling on the pull request's lines.
inputs:
  paths:
    description: Files and folders to check, one to a line.
    default: .
  config:
    description: A function config.
    default: ""
  stale:
    description: Also fail on annotations that would change.
    default: "false"
  strict:
    description: Fail on warnings too.
    default: "false"
  enable-helm:
    description: Run helm template on the charts that are in the repository.
    default: "false"
runs:
  using: composite
  steps:
  - uses: actions/setup-go@v6
    with:
      go-version: "1.26"
      cache: false
  - name: build
    shell: bash
    run: go -C "$GITHUB_ACTION_PATH" build -o "$RUNNER_TEMP/capa-annotator" ./fn/capa-annotator
  - name: check
    shell: bash
    env:
      PATHS: ${{ inputs.paths }}
      CONFIG: ${{ inputs.config }}
      STALE: ${{ inputs.stale }}
      STRICT: ${{ inputs.strict }}
      HELM: ${{ inputs.enable-helm }}
    run: |
      paths=()
      while IFS= read -r path; do [ -z "$path" ] || paths+=("$path"); done <<<"$PATHS"
      "$RUNNER_TEMP/capa-annotator" check -o github --stale="$STALE" --strict="${STRICT:-false}" \
        --enable-helm="${HELM:-false}" --config="$CONFIG" -- "${paths[@]}"
