apiVersion: v1
kind: Namespace
metadata:
  name: dbwright-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
