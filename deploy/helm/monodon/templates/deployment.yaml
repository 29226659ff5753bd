{{- $local := include "monodon.local" . }}
{{- if and $local (include "monodon.several" .) }}
{{- fail (printf "Several replicas cannot share local storage, which holds %s. Set database.url, and put every storage root on S3." $local) }}
{{- end }}
{{- $scheme := ternary "HTTP" "HTTPS" (empty .Values.tlsSecret) }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "monodon.metadata" . | nindent 2 }}
spec:
  {{- if not .Values.autoscaling.enabled }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  strategy:
    {{- if $local }}
    type: Recreate
    {{- else }}
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 0}
    {{- end }}
  selector:
    matchLabels:
      {{- include "monodon.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "monodon.selector" . | nindent 8 }}
        {{- with .Values.podLabels }}{{ toYaml . | nindent 8 }}{{ end }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      serviceAccountName: {{ include "monodon.serviceAccount" . }}
      automountServiceAccountToken: false
      # A service named monodon would otherwise set MONODON_PORT to its address.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 60
      imagePullSecrets: {{ toJson .Values.image.pullSecrets }}
      nodeSelector: {{ toJson .Values.nodeSelector }}
      tolerations: {{ toJson .Values.tolerations }}
      affinity: {{ toJson .Values.affinity }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "monodon.selector" . | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        # PostgreSQL refuses a folder that has been made writable by the group.
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: monodon
          image: {{ printf "%s:%s" .Values.image.repository (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          ports:
            - {name: http, containerPort: 8181}
            {{- if .Values.flight.enabled }}
            - {name: flight, containerPort: 8182}
            {{- end }}
          env:
            {{- /* The delay lets the endpoints drop a stopping pod before its port closes. */}}
            {{- include "monodon.settings" (list "" (dict "adminKey" .Values.adminKey "metricsKey" .Values.serviceMonitor.key "logFormat" "json" "shutdownDelay" "5s")) | indent 12 }}
            {{- include "monodon.settings" (list "DATABASE_" .Values.database) | indent 12 }}
            {{- include "monodon.settings" (list "OIDC_" .Values.oidc) | indent 12 }}
            {{- include "monodon.settings" (list "" (dict "eventRetention" .Values.events.retention "webhookOrigins" (join "," .Values.events.webhookOrigins))) | indent 12 }}
            {{- include "monodon.settings" (list "KAFKA_" .Values.events.kafka) | indent 12 }}
            {{- range $name, $root := .Values.storage }}
            {{- include "monodon.settings" (list (printf "STORAGE_%s_" $name) $root) | indent 12 }}
            {{- end }}
            {{- if not .Values.flight.enabled }}
            - {name: MONODON_FLIGHT_PORT, value: "off"}
            {{- end }}
            {{- if .Values.tlsSecret }}
            {{- include "monodon.settings" (list "TLS_" (dict "certificate" "/tls/tls.crt" "key" "/tls/tls.key")) | indent 12 }}
            {{- end }}
            {{- with .Values.env }}{{ toYaml . | nindent 12 }}{{ end }}
          startupProbe:
            httpGet: {path: /q/health/live, port: http, scheme: {{ $scheme }}}
            periodSeconds: 2
            failureThreshold: 150
          readinessProbe:
            httpGet: {path: /q/health/ready, port: http, scheme: {{ $scheme }}}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /q/health/live, port: http, scheme: {{ $scheme }}}
            timeoutSeconds: 10
            failureThreshold: 6
          resources: {{ toJson .Values.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            {{- /* DuckDB's library is unpacked into the first, and SQL's workers run and spill in the second. */}}
            - {name: data, mountPath: /data}
            - {name: spill, mountPath: /tmp}
            {{- if .Values.tlsSecret }}
            - {name: tls, mountPath: /tls, readOnly: true}
            {{- end }}
      volumes:
        - name: data
          {{- if $local }}
          persistentVolumeClaim: {claimName: {{ include "monodon.name" . }}}
          {{- else }}
          emptyDir: {}
          {{- end }}
        - {name: spill, emptyDir: {}}
        {{- with .Values.tlsSecret }}
        - name: tls
          secret: {secretName: {{ quote . }}}
        {{- end }}
