{{- if include "monodon.several" . }}
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "monodon.metadata" . | nindent 2 }}
spec:
  maxUnavailable: {{ toJson .Values.disruptionBudget.maxUnavailable }}
  selector:
    matchLabels:
      {{- include "monodon.selector" . | nindent 6 }}
{{- end }}
