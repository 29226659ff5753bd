{{- if .Values.serviceMonitor.enabled }}
{{- $_ := required "serviceMonitor.key must name the secret that holds the metrics key" .Values.serviceMonitor.key.name }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "monodon.metadata" . | nindent 2 }}
    {{- with .Values.serviceMonitor.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels:
      {{- include "monodon.selector" . | nindent 6 }}
  endpoints:
    - port: http
      path: /q/metrics
      scheme: {{ ternary "http" "https" (empty .Values.tlsSecret) }}
      interval: {{ quote .Values.serviceMonitor.interval }}
      tlsConfig: {{ toJson .Values.serviceMonitor.tlsConfig }}
      authorization:
        credentials: {{ toJson .Values.serviceMonitor.key }}
{{- end }}
