image:
  # Build docker/Dockerfile and push it where the cluster can pull it.
  repository: monodon
  # The chart's appVersion unless set.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

# More than one needs an external database, and every storage root on S3.
replicas: 1

# Secrets are only ever named here. Create them first.
adminKey:
  name: monodon
  key: admin-key

# Without a URL the server runs its own PostgreSQL on the volume.
database:
  url: ""
  user: ""
  password: {}  # {name: monodon, key: database-password}

# Storage roots by name. Without one named default, that root is on the volume.
storage: {}
#  default:
#    location: s3://bucket/tables
#    region: eu-west-1
#    endpoint: ""
#    roleArn: ""          # the role whose sessions are vended to clients
#    accessKeyId: {name: s3, key: id}          # leave both out for workload identity
#    secretAccessKey: {name: s3, key: secret}

# Made only when the database or a root is local. It outlives the release.
volume:
  size: 50Gi
  storageClass: ""

oidc: {}
#  issuer: https://login.example.com/realms/main
#  audience: monodon
#  clientId: console

events:
  # How long events are kept, such as 30d. The default is 7d.
  retention: ""
  # Where webhooks may go. Without any, none can be made.
  webhookOrigins: []  # [https://hooks.example.com]
  # The Kafka cluster of the sinks, as its producer's properties in camel case. Each is a text or a secret.
  kafka: {}
#    bootstrapServers: kafka:9093
#    securityProtocol: SASL_SSL
#    saslMechanism: SCRAM-SHA-512
#    saslJaasConfig: {name: kafka, key: jaas}

# A kubernetes.io/tls secret, with which the pods serve HTTPS themselves.
tlsSecret: ""

serviceAccount:
  create: true
  name: ""
  # For workload identity, such as eks.amazonaws.com/role-arn.
  annotations: {}

# The server sizes its memory budget and its heap by the limit.
resources:
  requests: {cpu: "1", memory: 4Gi}
  limits: {memory: 4Gi}

autoscaling:
  enabled: false
  minReplicas: 2
  maxReplicas: 8
  targetCpuPercent: 70

# Made when there can be several replicas.
disruptionBudget:
  maxUnavailable: 1

service:
  type: ClusterIP
  port: 8181
  annotations: {}

# Flight SQL, on the service's port plus one. The ingress does not carry it.
flight:
  enabled: true

# Lets only these peers reach the pods, on HTTP and Flight SQL. Name the ingress controller and Prometheus too.
networkPolicy:
  enabled: false
  from: []  # [{namespaceSelector: {matchLabels: {team: data}}}]

ingress:
  enabled: false
  className: ""
  host: ""
  tlsSecret: ""
  # Uploads are large and streamed, so lift the controller's limit on bodies here.
  annotations: {}

serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}
  # The key that Prometheus presents, which allows nothing else.
  key: {}  # {name: monodon, key: metrics-key}
  # Needed with tlsSecret.
  tlsConfig: {}

# Any further settings, as a container's env.
env: []

podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
