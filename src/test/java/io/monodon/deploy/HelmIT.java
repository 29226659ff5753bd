package io.monodon.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.monodon.testing.Postgres;
import io.monodon.testing.S3;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.ds.PGSimpleDataSource;

@Tag("partner")
class HelmIT {
    private static final String CHART = "deploy/helm/monodon";

    @TempDir
    Path folder;

    private Server.Run helm(String values, String... words) throws IOException, InterruptedException {
        var command = new ArrayList<>(List.of("target/partners/helm"));
        Collections.addAll(command, words);
        Collections.addAll(
                command,
                CHART,
                "--values",
                Files.writeString(folder.resolve("values.yaml"), values).toString());
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return new Server.Run(process.waitFor(), output);
    }

    /// The objects that the values give, by kind.
    private Map<String, JsonNode> render(String values) throws IOException, InterruptedException {
        assertThat(helm(values, "lint", "--strict")).returns(0, Server.Run::status);
        Server.Run run = helm(values, "template", "lake");
        assertThat(run.status()).as(run.output()).isZero();
        return new YAMLMapper()
                .readerFor(JsonNode.class).<JsonNode>readValues(run.output()).readAll().stream()
                        .collect(Collectors.toMap(object -> object.path("kind").asText(), object -> object));
    }

    @Test
    void keepsOneReplicaOnAVolumeByDefault() throws IOException, InterruptedException {
        Map<String, JsonNode> objects = render("");
        assertThat(objects).containsOnlyKeys("Deployment", "Service", "ServiceAccount", "PersistentVolumeClaim");
        assertThat(objects.get("Deployment").at("/spec/strategy/type").asText()).isEqualTo("Recreate");
    }

    @Test
    void opensFlightSqlOnTheNextPortUnlessItIsOff() throws IOException, InterruptedException {
        String values =
                "{service: {port: 80}, networkPolicy: {enabled: true, from: [{podSelector: {}}]}, flight: {enabled: %s}}";
        Map<String, JsonNode> on = render(values.formatted(true));
        assertThat(on.get("Service").at("/spec/ports").findValuesAsText("port")).containsExactly("80", "81");
        assertThat(on.get("Deployment").findValuesAsText("containerPort")).containsExactly("8181", "8182");
        assertThat(on.get("Deployment").findValuesAsText("mountPath")).contains("/data", "/tmp");
        assertThat(on.get("NetworkPolicy").findValuesAsText("port")).containsExactly("http", "flight");

        Map<String, JsonNode> off = render(values.formatted(false));
        assertThat(off.get("Service").at("/spec/ports").findValuesAsText("port"))
                .containsExactly("80");
        assertThat(off.get("Deployment").toString()).contains("{\"name\":\"MONODON_FLIGHT_PORT\",\"value\":\"off\"}");
        assertThat(off.get("NetworkPolicy").findValuesAsText("port")).containsExactly("http");
    }

    @Test
    void setsWhereEventsMayGo() throws IOException, InterruptedException {
        String values = """
                events:
                  retention: 30d
                  webhookOrigins: ["https://a.example.com", "https://b.example.com"]
                  kafka: {bootstrapServers: "kafka:9093", saslJaasConfig: {name: kafka, key: jaas}}""";
        assertThat(render(values).get("Deployment").toString().replace('"', '\''))
                .contains(
                        "'MONODON_EVENT_RETENTION','value':'30d'",
                        "'MONODON_WEBHOOK_ORIGINS','value':'https://a.example.com,https://b.example.com'",
                        "'MONODON_KAFKA_BOOTSTRAP_SERVERS','value':'kafka:9093'",
                        "'MONODON_KAFKA_SASL_JAAS_CONFIG','valueFrom'");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {replicas: 2} | cannot share local storage, which holds the database and the storage root default
            {autoscaling: {enabled: true}, database: {url: "jdbc:postgresql:d"}} | which holds the storage root default
            {replicas: 2, database: {url: "jdbc:postgresql:d"}, storage: {default: {location: "s3://b"}, fast: {location: /data/f}}} | the storage root fast
            {replica: 2} | replica
            {networkPolicy: {enabled: true}} | must name a peer
            {database: {password: plain}} | password
            {oidc: {issuer: "https://example.com"}} | audience
            {serviceMonitor: {enabled: true}} | metrics key
            """)
    void refusesValuesThatCannotWork(String values, String cause) throws IOException, InterruptedException {
        Server.Run run = helm(values, "template", "lake");
        assertThat(run.status()).isOne();
        assertThat(run.output()).contains(cause);
    }

    @Test
    void givesSettingsOnWhichTheServerRuns() throws IOException, InterruptedException, SQLException {
        PGSimpleDataSource database = Postgres.create();
        String location = S3.shared().newLocation();
        Map<String, String> secret = Map.of(
                "admin-key",
                "a-key",
                "metrics",
                "m-key",
                "database",
                database.getPassword(),
                "id",
                S3.ACCESS_KEY,
                "secret",
                S3.SECRET_KEY);
        Map<String, JsonNode> objects = render("""
                autoscaling: {enabled: true}
                database: {url: "%s", user: "%s", password: {name: monodon, key: database}}
                storage:
                  default:
                    {location: "%s", endpoint: "%s", accessKeyId: {name: monodon, key: id}, secretAccessKey: {name: monodon, key: secret}}
                serviceAccount: {annotations: {eks.amazonaws.com/role-arn: role}}
                ingress: {enabled: true, host: lake.example.com, tlsSecret: lake}
                serviceMonitor: {enabled: true, key: {name: monodon, key: metrics}, labels: {release: prometheus}}
                """.formatted(
                        database.getUrl().replaceAll("\\?.*", ""),
                        database.getUser(),
                        location,
                        S3.shared().url()));
        assertThat(objects)
                .containsOnlyKeys(
                        "Deployment",
                        "Service",
                        "ServiceAccount",
                        "Ingress",
                        "HorizontalPodAutoscaler",
                        "PodDisruptionBudget",
                        "ServiceMonitor");
        JsonNode container = objects.get("Deployment").at("/spec/template/spec/containers/0");
        Map<String, String> environment = container
                .path("env")
                .valueStream()
                .collect(Collectors.toMap(
                        variable -> variable.path("name").asText(),
                        variable -> variable.has("value")
                                ? variable.get("value").asText()
                                : secret.get(variable.at("/valueFrom/secretKeyRef/key")
                                        .asText())));

        try (Server server = Server.start(environment)) {
            Stream.of("startupProbe", "readinessProbe", "livenessProbe")
                    .forEach(probe -> server.anonymous()
                            .get(container.at("/" + probe + "/httpGet/path").asText())
                            .then()
                            .statusCode(200));
            assertThat(Sandbox.create(server).createLance("t")).startsWith(location);
            assertThat(server.dataDir().resolve("postgres")).doesNotExist();
            JsonNode scrape = objects.get("ServiceMonitor").at("/spec/endpoints/0");
            server.anonymous()
                    .header(
                            "Authorization",
                            "Bearer "
                                    + secret.get(scrape.at("/authorization/credentials/key")
                                            .asText()))
                    .get(scrape.path("path").asText())
                    .then()
                    .statusCode(200);
        }
    }
}
