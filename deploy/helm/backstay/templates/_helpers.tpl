{{- define "backstay.name" -}}
{{ (contains "backstay" .Release.Name | ternary .Release.Name (printf "%s-backstay" .Release.Name)) | trunc 50 | trimSuffix "-" }}
{{- end }}

{{- define "backstay.secret" -}}
{{ .Values.existingSecret | default (include "backstay.name" .) }}
{{- end }}

{{/* These take a list of the root context and a component's name. */}}
{{- define "backstay.selector" -}}
app.kubernetes.io/instance: {{ (first .).Release.Name }}
app.kubernetes.io/name: backstay
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "backstay.metadata" -}}
name: {{ include "backstay.name" (first .) }}-{{ last . }}
labels:
  {{- include "backstay.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
{{- end }}

{{/* Not empty for a service whose data is in SQLite. */}}
{{- define "backstay.hasFiles" -}}
{{- $database := (first .).Values.database }}
{{- if and (has (last .) (list "gateway" "memory" "omni" "agency")) (not (or $database.url $database.existingSecret)) }}yes{{ end }}
{{- end }}

{{/* The value of a variable, from a list of the root context and `database` or `redis`. */}}
{{- define "backstay.url" -}}
{{- $root := first . }}
{{- $given := get $root.Values (last .) }}
{{- if $given.existingSecret -}}
valueFrom: { secretKeyRef: { name: {{ $given.existingSecret }}, key: {{ $given.key }} } }
{{- else if $given.url -}}
valueFrom: { secretKeyRef: { name: {{ include "backstay.name" $root }}-urls, key: {{ last . }} } }
{{- else if eq (last .) "redis" -}}
value: redis://{{ include "backstay.name" $root }}-redis:6379
{{- else -}}
value: ""
{{- end }}
{{- end }}

{{- define "backstay.pod" -}}
automountServiceAccountToken: false
# Links would set variables such as BACKSTAY_GATEWAY_PORT.
enableServiceLinks: false
securityContext:
  runAsNonRoot: true
  runAsUser: 10001
  runAsGroup: 10001
  fsGroup: 10001
  seccompProfile: { type: RuntimeDefault }
imagePullSecrets: [{{ range .Values.image.pullSecrets }}{ name: {{ . }} }, {{ end }}]
nodeSelector: {{ toJson .Values.nodeSelector }}
tolerations: {{ toJson .Values.tolerations }}
{{- end }}

{{- define "backstay.container" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
{{- end }}

{{/* What follows the repository in the name of a service's image. */}}
{{- define "backstay.target" -}}
{{- $service := last . }}
{{- if eq $service "lsp" }}{{ prepend (sortAlpha (first .).Values.image.toolchains) "lsp" | join "-" }}
{{- else if eq $service "web" }}web
{{- else }}app
{{- end }}
{{- end }}
