package io.monodon.partners;

import static org.awaitility.Awaitility.await;

import io.monodon.testing.Exclusive;
import io.monodon.testing.Server;
import io.restassured.RestAssured;
import io.restassured.path.json.JsonPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/// Keycloak on loopback, with one realm.
final class Keycloak implements AutoCloseable {
    static final String SECRET = "client-secret";

    private static final String MAPPERS = """
            [{"name": "audience", "protocol": "openid-connect", "protocolMapper": "oidc-audience-mapper",
              "config": {"included.custom.audience": "monodon", "access.token.claim": "true"}},
             {"name": "groups", "protocol": "openid-connect", "protocolMapper": "oidc-group-membership-mapper",
              "config": {"claim.name": "groups", "full.path": "false", "access.token.claim": "true"}}]""";

    private final int port;
    private final String realm;
    private final Path log = SqlEngine.INSTALLED.resolve("keycloak.log");
    private final Process process;

    /// Keycloak writes to its installation.
    private final Exclusive turn = Exclusive.take("keycloak");

    /// A realm with the group `analysts`, and a client for each name given whose service account is in that group. Only
    /// the tokens of the first client are meant for Monodon.
    Keycloak(Path folder, String client, String stranger) throws IOException {
        this(folder, Server.freePort(), Map.of(), """
                {"realm": "lake", "enabled": true, "groups": [{"name": "analysts"}],
                 "users": [
                   {"username": "service-account-%1$s", "enabled": true, "serviceAccountClientId": "%1$s", "groups": ["analysts"]},
                   {"username": "service-account-%2$s", "enabled": true, "serviceAccountClientId": "%2$s", "groups": ["analysts"]}],
                 "clients": [
                   {"clientId": "%1$s", "secret": "%3$s", "serviceAccountsEnabled": true, "protocolMappers": %4$s},
                   {"clientId": "%2$s", "secret": "%3$s", "serviceAccountsEnabled": true}]}""".formatted(client, stranger, SECRET, MAPPERS));
    }

    Keycloak(Path folder, int port, Map<String, String> environment, String realmJson) throws IOException {
        this.port = port;
        realm = new JsonPath(realmJson).getString("realm");
        Path home = SqlEngine.INSTALLED.resolve("keycloak");
        Files.writeString(Files.createDirectories(home.resolve("data/import")).resolve("realm.json"), realmJson);
        var command = new ProcessBuilder(
                        home.resolve("bin/kc.sh").toString(),
                        "start-dev",
                        "--http-host=127.0.0.1",
                        "--http-port=" + port,
                        "--cache=local",
                        "--db=dev-mem",
                        "--import-realm")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        command.environment()
                .putAll(Map.of(
                        "JAVA_HOME",
                        System.getProperty("java.home"),
                        "JAVA_OPTS_APPEND",
                        "-XX:TieredStopAtLevel=1",
                        // It would look for the machine's own bus, to federate its users.
                        "DBUS_SYSTEM_BUS_ADDRESS",
                        "unix:path=" + folder.resolve("no-bus")));
        command.environment().putAll(environment);
        process = command.start();
    }

    void awaitReady() {
        await().atMost(Duration.ofMinutes(6))
                .pollInterval(Duration.ofSeconds(1))
                .failFast("Keycloak has exited; see " + log, () -> !process.isAlive())
                .ignoreExceptions()
                .until(() -> RestAssured.get(issuer()).statusCode() == 200);
    }

    String issuer() {
        return "http://127.0.0.1:" + port + "/realms/" + realm;
    }

    String tokenUrl() {
        return issuer() + "/protocol/openid-connect/token";
    }

    String token(String client) {
        return RestAssured.given()
                .formParams("grant_type", "client_credentials", "client_id", client, "client_secret", SECRET)
                .post(tokenUrl())
                .path("access_token");
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly().onExit().join();
        turn.close();
    }
}
