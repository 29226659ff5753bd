{{- define "monodon.name" -}}
{{- ternary .Release.Name (printf "%s-monodon" .Release.Name) (contains "monodon" .Release.Name) | trunc 63 | trimSuffix "-" -}}
{{- end -}}

{{- define "monodon.selector" -}}
app.kubernetes.io/name: monodon
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "monodon.metadata" -}}
name: {{ include "monodon.name" . }}
namespace: {{ .Release.Namespace | quote }}
labels:
  {{- include "monodon.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{- define "monodon.serviceAccount" -}}
{{- .Values.serviceAccount.name | default (ternary (include "monodon.name" .) "default" .Values.serviceAccount.create) -}}
{{- end -}}

{{/* What is kept on the pod's own disk, in words; empty if nothing is. */}}
{{- define "monodon.local" -}}
{{- $local := list -}}
{{- if not .Values.database.url }}{{ $local = append $local "the database" }}{{ end -}}
{{- if not .Values.storage.default }}{{ $local = append $local "the storage root default" }}{{ end -}}
{{- range $name, $root := .Values.storage -}}
{{- if not (hasPrefix "s3://" $root.location) }}{{ $local = append $local (printf "the storage root %s" $name) }}{{ end -}}
{{- end -}}
{{- join " and " $local -}}
{{- end -}}

{{- define "monodon.several" -}}
{{- if or .Values.autoscaling.enabled (gt (int .Values.replicas) 1) }}true{{ end -}}
{{- end -}}

{{/* Variables named by a prefix and each key of a map: a map is a secret's reference, and what is empty is left out. */}}
{{- define "monodon.settings" -}}
{{- $prefix := index . 0 -}}
{{- range $key, $value := index . 1 -}}
{{- if or $value (kindIs "bool" $value) }}
- name: {{ printf "MONODON_%s%s" $prefix (snakecase $key) | upper }}
  {{- if kindIs "map" $value }}
  valueFrom:
    secretKeyRef: {{ toJson $value }}
  {{- else }}
  {{- /* Kubernetes would expand $(NAME). */}}
  value: {{ toString $value | replace "$" "$$" | quote }}
  {{- end }}
{{- end -}}
{{- end -}}
{{- end -}}
