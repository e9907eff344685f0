apiVersion: v2
name: cluster
version: 1.0.0
