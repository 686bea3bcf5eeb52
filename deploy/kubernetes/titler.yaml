# Each pod grows a local index of its own. To share one, set SKIMTAG_SEARCH to opensearch.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: skimtag-titler
spec:
  replicas: 2
  selector:
    matchLabels: {app: skimtag, stage: titler}
  template:
    metadata:
      labels: {app: skimtag, stage: titler}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "6066"}
    spec:
      enableServiceLinks: false  # their SKIMTAG_* variables would pass for settings
      terminationGracePeriodSeconds: 20
      securityContext: {runAsNonRoot: true, runAsUser: 10001, fsGroup: 10001}
      containers:
        - name: titler
          image: skimtag:0.1.0
          args: [worker, --only, titles]
          envFrom:
            - configMapRef: {name: skimtag}
            - secretRef: {name: skimtag, optional: true}
          ports: [{name: http, containerPort: 6066}]
          startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 3, failureThreshold: 40}
          livenessProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 10, timeoutSeconds: 3}
          readinessProbe: {httpGet: {path: /readyz, port: http}, periodSeconds: 5, timeoutSeconds: 3}
          resources: {requests: {cpu: "1", memory: 1536Mi}, limits: {memory: 1536Mi}}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: state, mountPath: /state}]
      volumes: [{name: state, emptyDir: {}}]
