apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: kortom
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: kortom}
