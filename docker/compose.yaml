# Monodon with PostgreSQL, S3 storage and Keycloak, for trying it on one machine. Its ports are open on loopback only.
#   ./mvnw package -DskipTests
#   export MONODON_ADMIN_KEY=$(openssl rand -hex 32) MONODON_PASSWORD=$(openssl rand -hex 12)
#   docker compose -f docker/compose.yaml up --build
name: monodon

x-password: &password ${MONODON_PASSWORD:?Set it to a password for the database, the storage and Keycloak}

services:
  monodon:
    build: {context: .., dockerfile: docker/Dockerfile}
    restart: on-failure
    depends_on:
      postgres: {condition: service_healthy}
      s3: {condition: service_started}
      keycloak: {condition: service_started}
    ports: ["127.0.0.1:8181:8181", "127.0.0.1:8182:8182"]
    environment:
      MONODON_ADMIN_KEY: ${MONODON_ADMIN_KEY:?Set it to a long random key}
      MONODON_DATABASE_URL: jdbc:postgresql://postgres/monodon
      MONODON_DATABASE_USER: monodon
      MONODON_DATABASE_PASSWORD: *password
      MONODON_STORAGE_DEFAULT_LOCATION: s3://tables/warehouse
      # Clients are told this address too, and on the host a name under localhost leads to the published port.
      MONODON_STORAGE_DEFAULT_ENDPOINT: http://s3.localhost:9000
      MONODON_STORAGE_DEFAULT_ACCESS_KEY_ID: monodon
      MONODON_STORAGE_DEFAULT_SECRET_ACCESS_KEY: *password
      MONODON_OIDC_ISSUER: http://localhost:8080/realms/monodon
      MONODON_OIDC_DISCOVERY_URL: http://keycloak:8080/realms/monodon
      MONODON_OIDC_AUDIENCE: monodon
      MONODON_OIDC_CLIENT_ID: console
      MONODON_OIDC_NAME_CLAIM: preferred_username

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: monodon
      POSTGRES_PASSWORD: *password
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U monodon
      interval: 2s
      retries: 30
    volumes: ["catalog:/var/lib/postgresql/data"]

  s3:
    image: andrewgaul/s3proxy:4.1.0
    networks:
      default: {aliases: [s3.localhost]}
    ports: ["127.0.0.1:9000:9000"]
    environment:
      S3PROXY_ENDPOINT: http://0.0.0.0:9000
      S3PROXY_AUTHORIZATION: aws-v2-or-v4
      S3PROXY_IDENTITY: monodon
      S3PROXY_CREDENTIAL: *password
      S3PROXY_IGNORE_UNKNOWN_HEADERS: "true"
      JCLOUDS_PROVIDER: filesystem-nio2
    # Each folder of /data is a bucket.
    volumes: ["tables:/data/tables"]

  keycloak:
    image: keycloak/keycloak:26.7.3
    command: start-dev --import-realm
    ports: ["127.0.0.1:8080:8080"]
    environment:
      KC_HOSTNAME: http://localhost:8080
      KC_HOSTNAME_BACKCHANNEL_DYNAMIC: "true"
      KC_BOOTSTRAP_ADMIN_USERNAME: admin
      KC_BOOTSTRAP_ADMIN_PASSWORD: *password
      MONODON_PASSWORD: *password
    volumes: ["./realm.json:/opt/keycloak/data/import/realm.json:ro"]

volumes:
  catalog:
  tables:
