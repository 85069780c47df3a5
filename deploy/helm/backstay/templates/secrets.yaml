{{- $name := include "backstay.name" . }}
{{- if not .Values.existingSecret }}
{{- $kept := (lookup "v1" "Secret" .Release.Namespace $name).data | default dict }}
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  annotations: { helm.sh/resource-policy: keep }
data:
  {{- range concat (list "token" "metrics") (without (keys .Values.services | sortAlpha) "gateway") }}
  {{ . }}: {{ get $kept . | default (randAlphaNum 43 | b64enc) }}
  {{- end }}
{{- end }}
{{- if or .Values.database.url .Values.redis.url }}
---
apiVersion: v1
kind: Secret
metadata: {{- include "backstay.metadata" (list . "urls") | nindent 2 }}
data:
  database: {{ .Values.database.url | b64enc | quote }}
  redis: {{ .Values.redis.url | b64enc | quote }}
{{- end }}
