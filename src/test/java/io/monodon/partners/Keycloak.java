package io.monodon.partners;

import static org.awaitility.Awaitility.await;

import io.monodon.testing.Server;
import io.restassured.RestAssured;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;

/// Keycloak on loopback. Its realm has the group `analysts`, and a client for each name given whose service account is
/// in that group. Only the tokens of the first client are meant for Monodon, and those of the public client `console`,
/// at which the user `tester` can sign in.
final class Keycloak implements AutoCloseable {
    static final String SECRET = "client-secret";

    private static final String MAPPERS = """
            [{"name": "audience", "protocol": "openid-connect", "protocolMapper": "oidc-audience-mapper",
              "config": {"included.custom.audience": "monodon", "access.token.claim": "true"}},
             {"name": "groups", "protocol": "openid-connect", "protocolMapper": "oidc-group-membership-mapper",
              "config": {"claim.name": "groups", "full.path": "false", "access.token.claim": "true"}}]""";

    private final int port = Server.freePort();
    private final Path log = SqlEngine.INSTALLED.resolve("keycloak.log");
    private final Process process;

    Keycloak(Path folder, String client, String stranger) throws IOException {
        Path home = SqlEngine.INSTALLED.resolve("keycloak");
        Files.writeString(Files.createDirectories(home.resolve("data/import")).resolve("realm.json"), """
                {"realm": "lake", "enabled": true, "groups": [{"name": "analysts"}],
                 "users": [{"username": "tester", "enabled": true, "groups": ["analysts"], "firstName": "Test", "lastName": "User",
                            "email": "tester@example.com", "credentials": [{"type": "password", "value": "%3$s"}]},
                           {"username": "service-account-%1$s", "enabled": true, "serviceAccountClientId": "%1$s", "groups": ["analysts"]},
                           {"username": "service-account-%2$s", "enabled": true, "serviceAccountClientId": "%2$s", "groups": ["analysts"]}],
                 "clients": [
                  {"clientId": "%1$s", "secret": "%3$s", "serviceAccountsEnabled": true, "protocolMappers": %4$s},
                  {"clientId": "console", "publicClient": true, "redirectUris": ["*"], "webOrigins": ["*"], "protocolMappers": %4$s,
                   "attributes": {"pkce.code.challenge.method": "S256", "access.token.lifespan": "20"}},
                  {"clientId": "%2$s", "secret": "%3$s", "serviceAccountsEnabled": true}]}""".formatted(
                        client, stranger, SECRET, MAPPERS));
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
        return "http://127.0.0.1:" + port + "/realms/lake";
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
    }
}
