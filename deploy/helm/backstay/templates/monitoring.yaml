{{- $name := include "backstay.name" . }}
{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ $name }}
  labels: {{ toJson .Values.serviceMonitor.labels }}
spec:
  selector:
    matchLabels: {{- include "backstay.selector" (list . "gateway") | nindent 6 }}
  endpoints:
    {{- range list "gateway" "services" }}
    - port: http
      params: { of: [{{ . }}] }
      authorization: { credentials: { name: {{ include "backstay.secret" $ }}, key: metrics } }
      # The operator has a label `service` too.
      honorLabels: true
      relabelings:
        - { targetLabel: job, replacement: backstay-{{ . }} }
        {{- if eq . "services" }}
        # Makes one target of all gateways, so that the services are counted once.
        - { targetLabel: __address__, replacement: "{{ $name }}-gateway.{{ $.Release.Namespace }}.svc:7433" }
        - { action: labeldrop, regex: pod|container|node }
        {{- end }}
    {{- end }}
{{- end }}
{{- if .Values.alerts.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: {{ $name }}
  labels: {{ toJson .Values.alerts.labels }}
spec: {{- .Files.Get "files/alerts.yml" | nindent 2 }}
{{- end }}
{{- if .Values.dashboards.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ $name }}-dashboards
  labels: {{ toJson .Values.dashboards.labels }}
data:
  {{- range $path, $_ := .Files.Glob "files/dashboards/*.json" }}
  backstay-{{ base $path }}: {{ $.Files.Get $path | quote }}
  {{- end }}
{{- end }}
