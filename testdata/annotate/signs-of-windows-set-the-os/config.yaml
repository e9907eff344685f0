apiVersion: capa-annotator.io/v1
kind: CapacityAnnotator
metadata:
  name: capacity
spec:
  dialects:
  - autoscaler
