# Any change can alter a node: a file that is deleted, a generator's data, a .sourceignore. And a group's template
# may be in a file that the commit leaves alone. So the hooks always run, and read whole folders: name them in args.
- id: capa-annotator
  name: annotate node groups
  language: golang
  entry: capa-annotator annotate -w --require-tracked
  args: [.]
  always_run: true
  pass_filenames: false

- id: capa-annotator-check
  name: check node groups
  language: golang
  entry: capa-annotator check --require-tracked
  args: [.]
  always_run: true
  pass_filenames: false

- id: capa-annotator-stale
  name: check node groups and their annotations
  language: golang
  entry: capa-annotator check --stale --require-tracked
  args: [.]
  always_run: true
  pass_filenames: false
