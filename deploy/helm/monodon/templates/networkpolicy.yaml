{{- if .Values.networkPolicy.enabled }}
{{- if not .Values.networkPolicy.from }}
{{- fail "networkPolicy.from must name a peer, since an empty list lets everyone in" }}
{{- end }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "monodon.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "monodon.selector" . | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - from: {{ toJson .Values.networkPolicy.from }}
      ports:
        - port: http
        {{- if .Values.flight.enabled }}
        - port: flight
        {{- end }}
{{- end }}
