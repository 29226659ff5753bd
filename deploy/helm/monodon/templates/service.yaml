apiVersion: v1
kind: Service
metadata:
  {{- include "monodon.metadata" . | nindent 2 }}
  annotations: {{ toJson .Values.service.annotations }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "monodon.selector" . | nindent 4 }}
  ports:
    - {name: http, port: {{ .Values.service.port }}, targetPort: http}
    {{- if .Values.flight.enabled }}
    - {name: grpc-flight, port: {{ add1 .Values.service.port }}, targetPort: flight}
    {{- end }}
