image:
  # The chart runs <repository>-app, -lsp and -web, the targets of deploy/Dockerfile.
  repository: backstay
  # Default: the chart's appVersion.
  tag: ""
  # Any of go, java and rust. With [rust, go] the lsp image is <repository>-lsp-go-rust, built with TOOLCHAINS=go,rust.
  toolchains: []
  pullPolicy: IfNotPresent
  pullSecrets: []

# A Secret with the keys `token` (the admin token), `metrics`, and one named after each service but the gateway.
# Default: one is made at install, and kept. Tools that only render the chart, such as Argo CD, need your own.
existingSecret: ""

# PostgreSQL, as a URL or as a Secret that has it under `key`. Without it, data is in SQLite on volumes.
database: { url: "", existingSecret: "", key: url }

# Your own Redis, given in the same way. Without it, the chart runs one.
redis: { url: "", existingSecret: "", key: url, image: "redis:8.2.1-alpine" }

# Your own SearXNG. Without it, the chart runs one.
searxng: { url: "", image: "searxng/searxng:2026.6.19-93f66bfb4" }

# Any setting of docs/reference/settings.md, for every service.
env: {}

# Where the models are, if each pod is not to download them: any source of a pod's volume, such as
# {persistentVolumeClaim: {claimName: models}}. Search and memory mount it at /models; name its folders in `env`.
models: { volume: {} }

storageClass: ""
nodeSelector: {}
tolerations: []

# Each also takes `env`, `envFrom`, and `autoscaling: {maxReplicas, cpu}`, with `replicas` as the minimum.
# `egress` adds rules to the service's network policy, as for a mirror of models on a private address.
# `disk` is a volume for a service that has SQLite data, and otherwise the limit of its scratch space.
services:
  gateway:
    replicas: 1
    disk: 1Gi
    resources: { requests: { cpu: 200m, memory: 128Mi }, limits: { memory: 512Mi } }
  workspace:
    replicas: 1
    disk: 10Gi
    resources: { requests: { cpu: 100m, memory: 256Mi }, limits: { memory: 1Gi } }
  lsp:
    replicas: 1
    disk: 20Gi
    resources: { requests: { cpu: "1", memory: 2Gi }, limits: { memory: 5Gi } }
  search:
    replicas: 1
    disk: 10Gi
    resources: { requests: { cpu: 500m, memory: 1Gi }, limits: { memory: 3Gi } }
  graph:
    replicas: 1
    disk: 10Gi
    resources: { requests: { cpu: 500m, memory: 1Gi }, limits: { memory: 3Gi } }
  memory:
    replicas: 1
    disk: 10Gi
    resources: { requests: { cpu: 100m, memory: 384Mi }, limits: { memory: 1Gi } }
  omni:
    replicas: 1
    disk: 10Gi
    resources: { requests: { cpu: 100m, memory: 128Mi }, limits: { memory: 1Gi } }
  agency:
    replicas: 1
    disk: 10Gi
    resources: { requests: { cpu: 50m, memory: 128Mi }, limits: { memory: 512Mi } }
  web:
    replicas: 1
    disk: 1Gi
    resources: { requests: { cpu: 100m, memory: 512Mi }, limits: { memory: 2Gi } }

ingress:
  enabled: false
  className: ""
  host: ""
  # Default: <release>-tls. There is no ingress without TLS.
  tlsSecret: ""
  # Allow bodies of 64 MB and calls of several minutes; how depends on the controller.
  annotations: {}

networkPolicy: { enabled: true }

# These need the Prometheus Operator, and Grafana's sidecar for dashboards.
serviceMonitor: { enabled: false, labels: {} }
alerts: { enabled: false, labels: {} }
dashboards: { enabled: false, labels: { grafana_dashboard: "1" } }
