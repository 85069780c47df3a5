{{- $name := include "backstay.name" . }}
{{- range $service, $own := .Values.services }}
{{- $it := list $ $service }}
{{- $isGateway := eq $service "gateway" }}
{{- $hasFiles := include "backstay.hasFiles" $it }}
{{- $hasModels := and $.Values.models.volume (has $service (list "search" "memory")) }}
{{- if and $hasFiles (or (gt (int $own.replicas) 1) $own.autoscaling) }}
{{- fail (printf "%s cannot have several replicas on SQLite. Set database.url or database.existingSecret to PostgreSQL, or keep one replica." $service) }}
{{- end }}
{{- /* A pod gets its own credential, and those of the services that it calls. */}}
{{- $keys := list $service }}
{{- if $isGateway }}
{{- $keys = append (without (keys $.Values.services | sortAlpha) "gateway") "metrics" }}
{{- else if has $service (list "lsp" "search" "graph" "memory") }}
{{- $keys = append $keys "workspace" }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "backstay.metadata" $it | nindent 2 }}
spec:
  {{- if not $own.autoscaling }}
  replicas: {{ $own.replicas }}
  {{- end }}
  # On SQLite, the old pod goes before the new one takes its volume.
  strategy:
    rollingUpdate: {{ ternary "{ maxSurge: 1, maxUnavailable: 0 }" "{ maxSurge: 0, maxUnavailable: 1 }" (empty $hasFiles) }}
  selector:
    matchLabels: {{- include "backstay.selector" $it | nindent 6 }}
  template:
    metadata:
      labels: {{- include "backstay.selector" $it | nindent 8 }}
      annotations:
        checksum/urls: {{ print $.Values.database.url $.Values.redis.url | sha256sum }}
    spec:
      {{- include "backstay.pod" $ | nindent 6 }}
      # Makes the pod's first process one that reaps the orphans of language servers and browsers.
      shareProcessNamespace: true
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "backstay.selector" $it | nindent 14 }}
      containers:
        - name: {{ $service }}
          image: {{ $.Values.image.repository }}-{{ include "backstay.target" (list $ $service) }}:{{ $.Values.image.tag | default $.Chart.AppVersion }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          command: [python, -m, {{ ternary "backstay_gateway" (print "backstay_services." $service) $isGateway }}]
          {{- include "backstay.container" $ | nindent 10 }}
          resources: {{ toJson $own.resources }}
          envFrom: {{ $own.envFrom | default list | toJson }}
          env:
            - { name: BACKSTAY_SERVICE_ADDRESS, value: "{{ $name }}-{service}:50051" }
            {{- if has $service (list "gateway" "memory" "omni" "agency") }}
            - name: BACKSTAY_DATABASE_URL
              {{ include "backstay.url" (list $ "database") }}
            {{- end }}
            {{- if $isGateway }}
            - { name: BACKSTAY_BIND, value: 0.0.0.0 }
            - name: BACKSTAY_TOKEN
              valueFrom: { secretKeyRef: { name: {{ include "backstay.secret" $ }}, key: token } }
            - name: BACKSTAY_REDIS_URL
              {{ include "backstay.url" (list $ "redis") }}
            {{- else if eq $service "agency" }}
            - name: BACKSTAY_AGENCY_REDIS_URL
              {{ include "backstay.url" (list $ "redis") }}
            {{- else if eq $service "web" }}
            - { name: SEARXNG_URL, value: {{ $.Values.searxng.url | default (printf "http://%s-searxng:8080" $name) | quote }} }
            {{- end }}
            {{- range $variable, $value := mustMergeOverwrite (dict) $.Values.env ($own.env | default dict) }}
            {{- /* Helm would print a large number as 5e+09. */}}
            - { name: {{ $variable }}, value: {{ (kindIs "string" $value | ternary $value (toJson $value)) | quote }} }
            {{- end }}
          {{- $probe := ternary "httpGet: { path: /healthz, port: 7433 }" "grpc: { port: 50051 }" $isGateway }}
          ports:
            - {{ ternary "{ name: http, containerPort: 7433 }" "{ name: grpc, containerPort: 50051 }" $isGateway }}
          # The gateway is ready without the services, as one that is down fails only its own tools.
          startupProbe: { {{ $probe }}, periodSeconds: 2, timeoutSeconds: 2, failureThreshold: 150 }
          readinessProbe: { {{ $probe }}, periodSeconds: 5, timeoutSeconds: 5 }
          livenessProbe: { {{ $probe }}, periodSeconds: 20, timeoutSeconds: 10, failureThreshold: 6 }
          # Callers need a moment to learn that the pod is going.
          lifecycle:
            preStop: { exec: { command: [sleep, "5"] } }
          volumeMounts:
            - { name: data, mountPath: /data }
            - { name: tmp, mountPath: /tmp }
            - { name: keys, mountPath: /keys, readOnly: true }
            {{- if $hasModels }}
            - { name: models, mountPath: /models, readOnly: true }
            {{- end }}
      volumes:
        {{- if $hasModels }}
        - {{ merge (dict "name" "models") $.Values.models.volume | toJson }}
        {{- end }}
        - name: data
          {{- if $hasFiles }}
          persistentVolumeClaim: { claimName: {{ $name }}-{{ $service }} }
          {{- else }}
          emptyDir: { sizeLimit: {{ $own.disk }} }
          {{- end }}
        - { name: tmp, emptyDir: { sizeLimit: 1Gi } }
        - name: keys
          secret:
            secretName: {{ include "backstay.secret" $ }}
            items:
              {{- range $keys }}
              - { key: {{ . }}, path: {{ . }}/key }
              {{- end }}
---
apiVersion: v1
kind: Service
metadata: {{- include "backstay.metadata" $it | nindent 2 }}
spec:
  selector: {{- include "backstay.selector" $it | nindent 4 }}
  {{- if $isGateway }}
  ports: [{ name: http, port: 7433 }]
  {{- else }}
  # Headless, so that the gateway sees each replica and can keep a workspace on one.
  clusterIP: None
  ports: [{ name: grpc, port: 50051 }]
  {{- end }}
{{- if $hasFiles }}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "backstay.metadata" $it | nindent 2 }}
  annotations: { helm.sh/resource-policy: keep }
spec:
  accessModes: [ReadWriteOnce]
  resources: { requests: { storage: {{ $own.disk }} } }
  {{- with $.Values.storageClass }}
  storageClassName: {{ . }}
  {{- end }}
{{- end }}
{{- if or (gt (int $own.replicas) 1) $own.autoscaling }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "backstay.metadata" $it | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "backstay.selector" $it | nindent 6 }}
{{- end }}
{{- with $own.autoscaling }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "backstay.metadata" $it | nindent 2 }}
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ $name }}-{{ $service }} }
  minReplicas: {{ $own.replicas }}
  maxReplicas: {{ .maxReplicas }}
  metrics:
    - type: Resource
      resource: { name: cpu, target: { type: Utilization, averageUtilization: {{ .cpu | default 70 }} } }
  # A replica that goes takes its warm caches with it.
  behavior: { scaleDown: { stabilizationWindowSeconds: 1800 } }
{{- end }}
{{- end }}
