{{- if .Values.networkPolicy.enabled }}
{{- /* Who calls whom. Everyone may call the gateway, so those who must not are stopped on their way out. */}}
{{- $calls := dict "lsp" (list "workspace") "search" (list "workspace") "graph" (list "workspace") "memory" (list "workspace") "agency" (list "redis") "web" (list "searxng") }}
{{- $services := keys .Values.services | sortAlpha }}
{{- $_ := set $calls "gateway" (append (without $services "gateway") "redis") }}
{{- range $component := concat $services (list "redis" "searxng") }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "backstay.metadata" (list $ $component) | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "backstay.selector" (list $ $component) | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    {{- if eq $component "gateway" }}
    - ports: [{ port: 7433 }]
    {{- end }}
    {{- range $caller, $called := $calls }}
    {{- if has $component $called }}
    - from:
        - podSelector:
            matchLabels: {{- include "backstay.selector" (list $ $caller) | nindent 14 }}
    {{- end }}
    {{- end }}
  egress:
    {{- if has $component (list "gateway" "memory" "omni" "agency") }}
    # PostgreSQL, Redis and a model's endpoint may be anywhere.
    - {}
    {{- else }}
    - to: [{ namespaceSelector: {} }]
      ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
    {{- range get $calls $component | default list }}
    - to:
        - podSelector:
            matchLabels: {{- include "backstay.selector" (list $ .) | nindent 14 }}
    {{- end }}
    {{- end }}
    {{- if has $component (list "search" "web" "searxng") }}
    # The internet, for pages and the embedding model, but no private network.
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
    {{- end }}
    {{- range dig $component "egress" list $.Values.services }}
    - {{ toJson . }}
    {{- end }}
{{- end }}
{{- end }}
{{- with .Values.ingress }}
{{- if .enabled }}
{{- $name := include "backstay.name" $ }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "backstay.metadata" (list $ "gateway") | nindent 2 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ . }}
  {{- end }}
  tls:
    - hosts: [{{ required "Set ingress.host to the name that agents will connect to." .host | quote }}]
      secretName: {{ .tlsSecret | default (print $name "-tls") }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend: { service: { name: {{ $name }}-gateway, port: { name: http } } }
{{- end }}
{{- end }}
