apiVersion: apps/v1
kind: Deployment
metadata:
  name: kortom
  labels: {app.kubernetes.io/name: kortom}
spec:
  replicas: 2
  selector:
    matchLabels: {app.kubernetes.io/name: kortom}
  template:
    metadata:
      labels: {app.kubernetes.io/name: kortom}
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "6066"
    spec:
      automountServiceAccountToken: false
      # A Service whose name starts with "kortom" would otherwise set KORTOM_ variables.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: worker
          image: kortom
          envFrom:
            - configMapRef: {name: kortom}
          ports:
            - {name: http, containerPort: 6066}
          # A worker computes on one core. A CPU limit would only add latency.
          resources:
            requests: {cpu: "1", memory: 512Mi}
            limits: {memory: 1Gi}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 45
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: kafka-secrets, mountPath: /etc/kortom, readOnly: true}
      volumes:
        - name: tmp
          emptyDir: {}
        - name: kafka-secrets
          secret: {secretName: kortom-kafka, optional: true, defaultMode: 0440}
