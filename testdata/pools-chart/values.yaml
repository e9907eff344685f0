pools:
  w:
    type: m6i.large
