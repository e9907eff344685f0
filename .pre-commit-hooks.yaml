# A group's template may be in a file that the commit leaves alone, so the hooks
# read whole folders: name them in args.
- id: capa-annotator
  name: annotate node groups
  language: golang
  entry: capa-annotator annotate -w
  args: [.]
  files: (\.(ya?ml|json|tpl|env)|Kustomization)$
  pass_filenames: false
- id: capa-annotator-check
  name: check node groups
  language: golang
  entry: capa-annotator check
  args: [.]
  files: (\.(ya?ml|json|tpl|env)|Kustomization)$
  pass_filenames: false

- id: capa-annotator-stale
  name: check node groups and their annotations
  language: golang
  entry: capa-annotator check --stale
  args: [.]
  files: (\.(ya?ml|json|tpl|env)|Kustomization)$
  pass_filenames: false
