name: capa-annotator check
description: Put what would stop a node group from launching or scaling on the pull request's lines.
inputs:
  paths:
    description: Files and folders to check, one to a line. The action fails if there is none.
    default: .
  config:
    description: A config file. Without one, .capa-annotator.yaml is read if the repository has it.
    default: ""
  stale:
    description: Also fail on annotations that are missing, out of date or cannot be verified.
    default: "false"
  strict:
    description: Fail on warnings too.
    default: "false"
  enable-helm:
    description: Run helm template on the charts that are in the repository.
    default: "false"
  check-edits:
    description: On a pull request, also fail on edits that the cluster would refuse. Turn it off for one that undoes such an edit.
    default: "true"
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
  - name: summarise and check
    shell: bash
    env:
      PATHS: ${{ inputs.paths }}
      CONFIG: ${{ inputs.config }}
      STALE: ${{ inputs.stale }}
      STRICT: ${{ inputs.strict }}
      HELM: ${{ inputs.enable-helm }}
      EDITS: ${{ inputs.check-edits }}
      BASE: ${{ github.event.pull_request.base.sha || github.event.merge_group.base_sha }}
    run: |
      paths=()
      while read -r path; do [ -z "$path" ] || paths+=("$path"); done <<<"${PATHS//$'\r'/}"
      if [ "${#paths[@]}" = 0 ]; then
        echo "::error title=capa-annotator::The input paths is empty, so nothing would be checked. Name the repository's root, as . does."
        exit 2
      fi
      run() { "$RUNNER_TEMP/capa-annotator" --enable-helm="${HELM:-false}" --config="$CONFIG" "$@"; }

      # The base is checked out beside the workspace, with the same paths. One that is new has an empty folder there.
      bases=()
      summarise() {
        local path
        git cat-file -e "$BASE^{commit}" 2>/dev/null || git fetch --quiet --no-tags --depth=1 origin "$BASE" || return
        base=$(mktemp -d "$RUNNER_TEMP/base.XXXXXX")
        git worktree add --quiet --detach "$base" "$BASE" || return
        trap 'git worktree remove --force "$base" || true' EXIT
        for path in "${paths[@]}"; do
          path=$base/$(git rev-parse --show-prefix)${path#"$PWD"}
          [ -e "$path" ] || mkdir -p "$path"
          bases+=("--base=$path")
        done
        run report -o markdown "${bases[@]}" -- "${paths[@]}" >>"$GITHUB_STEP_SUMMARY" 2>/dev/null
        [ $? -le 1 ]
      }
      if [ -n "${BASE:-}" ] && ! summarise; then
        bases=()
        echo "::warning title=capa-annotator::The pull request's base could not be read, so edits are not checked, and the job's summary lacks the change in compute."
      fi
      [ "${EDITS:-true}" != false ] || bases=()
      run check -o github --stale="$STALE" --strict="${STRICT:-false}" "${bases[@]}" -- "${paths[@]}"
