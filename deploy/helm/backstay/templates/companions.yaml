{{- /* Redis and SearXNG, unless you bring your own. Neither keeps anything. */}}
{{- $companions := dict }}
{{- if not (or .Values.redis.url .Values.redis.existingSecret) }}
{{- $command := list "redis-server" "--save" "" "--protected-mode" "no" "--maxmemory" "64mb" "--maxmemory-policy" "allkeys-lru" }}
{{- $_ := set $companions "redis" (dict "port" 6379 "memory" "128Mi" "command" $command) }}
{{- end }}
{{- if not .Values.searxng.url }}
{{- $command := list "sh" "-c" "SEARXNG_SECRET=$$(head -c 32 /dev/urandom | base64) exec /usr/local/searxng/entrypoint.sh" }}
{{- $_ := set $companions "searxng" (dict "port" 8080 "memory" "512Mi" "command" $command) }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "backstay.metadata" (list . "searxng") | nindent 2 }}
data:
  settings.yml: {{ .Files.Get "files/searxng.yml" | quote }}
{{- end }}
{{- range $companion, $own := $companions }}
{{- $it := list $ $companion }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "backstay.metadata" $it | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "backstay.selector" $it | nindent 6 }}
  template:
    metadata:
      labels: {{- include "backstay.selector" $it | nindent 8 }}
    spec:
      {{- include "backstay.pod" $ | nindent 6 }}
      containers:
        - name: {{ $companion }}
          image: {{ (get $.Values $companion).image }}
          command: {{ toJson $own.command }}
          {{- if eq $companion "searxng" }}
          # The image listens on `::`, and crashes where IPv6 is off.
          env: [{ name: GRANIAN_HOST, value: 0.0.0.0 }]
          {{- end }}
          {{- include "backstay.container" $ | nindent 10 }}
          resources: { requests: { cpu: 50m, memory: {{ $own.memory }} }, limits: { memory: {{ $own.memory }} } }
          readinessProbe: { tcpSocket: { port: {{ $own.port }} } }
          livenessProbe: { tcpSocket: { port: {{ $own.port }} }, initialDelaySeconds: 30 }
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            {{- if eq $companion "searxng" }}
            - { name: settings, mountPath: /etc/searxng, readOnly: true }
            {{- end }}
      volumes:
        - { name: tmp, emptyDir: { sizeLimit: 256Mi } }
        {{- if eq $companion "searxng" }}
        - { name: settings, configMap: { name: {{ include "backstay.name" $ }}-searxng } }
        {{- end }}
---
apiVersion: v1
kind: Service
metadata: {{- include "backstay.metadata" $it | nindent 2 }}
spec:
  selector: {{- include "backstay.selector" $it | nindent 4 }}
  ports: [{ port: {{ $own.port }} }]
{{- end }}
