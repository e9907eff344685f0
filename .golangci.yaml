version: "2"
run:
  build-tags: [integration]
linters:
  default: standard
  enable: [errorlint, gocritic, misspell, revive, unconvert, unparam, usetesting]
  settings:
    misspell:
      ignore-rules: [judgement]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0

formatters:
  enable: [gofmt, golines]
  settings:
    golines:
      max-len: 120
      tab-len: 1
      reformat-tags: false
  exclusions:
    # A table test reads best with a case to a line.
    paths: ['_test\.go$']
