apiVersion: capa-annotator.io/v1
kind: CapacityAnnotator
spec:
  images:
  - name: hardened
    amiIDs: [ami-0123456789abcdef0]
    systemReserved: {memory: 1536Mi}
