package io.monodon.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.sun.security.auth.module.UnixSystem;
import io.monodon.db.Database;
import io.monodon.db.EmbeddedPostgres;
import io.monodon.db.Sql;
import io.monodon.testing.Iceberg;
import io.monodon.testing.Postgres;
import io.monodon.testing.Races;
import io.monodon.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.postgresql.ds.PGSimpleDataSource;

/// The server as a process: its files, its database, and what is left after it is killed.
class ServeIT {
    private static final Schema SCHEMA = new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));
    private static final TableIdentifier TABLE = TableIdentifier.of("n", "t");

    @Test
    void printsHowToConnectAndKeepsItsSecretsPrivate() throws IOException {
        Server server = Server.shared();
        await().until(server::log, log -> log.contains(server.url() + "/iceberg") && log.contains("lancedb.connect"));
        assertThat(server.log()).doesNotContain(server.key());
        for (String secret : List.of("admin.key", "postgres/password")) {
            assertThat(PosixFilePermissions.toString(
                            Files.getPosixFilePermissions(server.dataDir().resolve(secret))))
                    .isEqualTo("rw-------");
        }
    }

    @Test
    void runsItsDatabaseDurablyAndBehindAPassword() throws IOException, SQLException {
        Server server = Server.shared();
        var database = new PGSimpleDataSource();
        database.setUrl("jdbc:postgresql://127.0.0.1:" + postmasterFile(server).get(3) + "/postgres");
        database.setUser(EmbeddedPostgres.USER);
        database.setPassword("wrong");
        assertThatThrownBy(database::getConnection).hasMessageContaining("password authentication failed");

        database.setPassword(
                Files.readString(server.dataDir().resolve("postgres/password")).strip());
        Function<String, List<String>> setting = name ->
                new Database(database).query(Sql.of("SELECT current_setting(?)", name), row -> row.getString(1));
        assertThat(List.of("fsync", "synchronous_commit", "full_page_writes"))
                .flatMap(setting)
                .containsOnly("on");
        assertThat(setting.apply("listen_addresses")).containsExactly("127.0.0.1");
    }

    @Test
    void refusesADataDirThatIsInUse() throws IOException, InterruptedException {
        Server first = Server.shared();
        Process second = new ProcessBuilder(
                        "./monodon", "serve", "--port", "" + Server.freePort(), "--data-dir", "" + first.dataDir())
                .redirectErrorStream(true)
                .start();
        assertThat(second.getInputStream())
                .asString(UTF_8)
                .contains("Another Monodon server is using " + first.dataDir());
        assertThat(second.waitFor()).isEqualTo(1);
        first.request().get("/iceberg/v1/namespaces").then().statusCode(200);
    }

    @Test
    void namesWhatKeepsItFromStarting() {
        String url = "postgres://ann:s3cret@127.0.0.1:" + Server.freePort() + "/absent";
        assertThatThrownBy(() -> Server.start(Map.of("MONODON_DATABASE_URL", url)))
                .hasMessageContaining("Monodon did not start: Connection to 127.0.0.1")
                .hasMessageNotContaining("s3cret")
                .hasMessageNotContaining("\tat ");
    }

    @ParameterizedTest(name = "as the user who runs the tests: {0}")
    @ValueSource(booleans = {true, false})
    void keepsItsTablesThroughEveryWayOfEnding(boolean sameUser) throws IOException, InterruptedException {
        Assumptions.assumeTrue(System.getProperty("os.name").equals("Linux"), "needs setsid");
        Assumptions.assumeTrue(sameUser || new UnixSystem().getUid() == 0, "only root can become another user");
        String[] prefix =
                (sameUser ? "setsid" : "setsid setpriv --reuid=65534 --regid=65534 --clear-groups").split(" ");
        try (Server server = Server.start(Map.of(), prefix)) {
            var expected = new ArrayList<List<Object>>();
            for (String ending : List.of("the JVM", "the process group", "the database")) {
                try (RESTCatalog catalog = Iceberg.connect(server)) {
                    if (expected.isEmpty()) {
                        catalog.createNamespace(TABLE.namespace());
                        catalog.createTable(TABLE, SCHEMA);
                    }
                    expected.add(List.of((long) expected.size()));
                    Iceberg.append(catalog.loadTable(TABLE), List.of(expected.getLast()));
                }
                end(server, ending);
                try (RESTCatalog catalog = Iceberg.connect(server)) {
                    assertThat(Iceberg.read(catalog.loadTable(TABLE)))
                            .as(ending)
                            .containsExactlyInAnyOrderElementsOf(expected);
                }
            }
            server.stop();
            assertThat(server.dataDir().resolve("postgres/cluster/postmaster.pid"))
                    .doesNotExist();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"TERM", "HUP"})
    void stopsOnASignalToItsWholeProcessGroup(String signal) throws Exception {
        try (Server server = Server.start(Map.of(), "setsid")) {
            assertThat(server.request().get("/v1/table").statusCode()).isEqualTo(200);
            ProcessHandle jvm = ProcessHandle.of(server.pid()).orElseThrow();
            assertThat(new ProcessBuilder("sh", "-c", "kill -" + signal + " -" + server.pid())
                            .start()
                            .waitFor())
                    .isZero();
            assertThat(jvm.onExit()).succeedsWithin(Duration.ofSeconds(30));
            assertThat(server.dataDir().resolve("postgres/cluster/postmaster.pid"))
                    .doesNotExist();
        }
    }

    @Test
    void runsAsRootWhereUserNamespacesAreForbidden(@TempDir Path programs) throws IOException {
        Assumptions.assumeTrue(new UnixSystem().getUid() == 0, "needs root");
        Path refusing = Files.writeString(programs.resolve("unshare"), "#!/bin/sh\nexit 1\n");
        Files.setPosixFilePermissions(refusing, PosixFilePermissions.fromString("rwxr-xr-x"));
        try (Server server = Server.start(Map.of("PATH", programs + ":" + System.getenv("PATH")))) {
            assertThat(Files.getAttribute(server.dataDir().resolve("postgres/cluster"), "unix:uid"))
                    .isEqualTo(65534);
            server.kill();
            server.restart();
            server.request().get("/iceberg/v1/namespaces").then().statusCode(200);
        }
    }

    @Test
    void sharesAnExternalDatabaseBetweenReplicas(@TempDir Path warehouse) throws IOException, SQLException {
        PGSimpleDataSource database = Postgres.create();
        Map<String, String> settings = Map.of(
                "MONODON_DATABASE_URL",
                        "postgres://%s:%s@127.0.0.1:%d/%s"
                                .formatted(
                                        database.getUser(),
                                        database.getPassword(),
                                        database.getPortNumbers()[0],
                                        database.getDatabaseName()),
                "MONODON_STORAGE_DEFAULT_LOCATION", warehouse.toString(),
                "MONODON_ADMIN_KEY", "a ${given} key");
        try (Server first = Server.start(settings);
                Server second = Server.start(settings);
                RESTCatalog one = Iceberg.connect(first);
                RESTCatalog other = Iceberg.connect(second)) {
            assertThat(first.dataDir()).isEmptyDirectory();
            one.createNamespace(TABLE.namespace());
            other.createTable(TABLE, SCHEMA, null, Map.of("commit.retry.num-retries", "0"));
            Races.run(
                    12,
                    i -> (i % 2 == 0 ? one : other)
                            .loadTable(TABLE)
                            .updateProperties()
                            .set("key" + i, "v")
                            .commit());
            for (RESTCatalog replica : List.of(one, other)) {
                assertThat(replica.loadTable(TABLE).properties().keySet())
                        .filteredOn(key -> key.startsWith("key"))
                        .hasSize(12);
            }
        }
    }

    private static void end(Server server, String ending) throws IOException, InterruptedException {
        long postmaster = Long.parseLong(postmasterFile(server).getFirst());
        switch (ending) {
            case "the JVM" -> {
                server.kill();
                server.restart();
            }
            case "the process group" -> {
                assertThat(new ProcessBuilder("sh", "-c", "kill -9 -" + server.pid())
                                .start()
                                .waitFor())
                        .isZero();
                server.restart();
            }
            default -> {
                ProcessHandle.of(postmaster).orElseThrow().destroyForcibly();
                await().atMost(Duration.ofMinutes(1))
                        .ignoreExceptions()
                        .until(() -> !postmasterFile(server).getFirst().equals("" + postmaster));
                server.awaitReady();
            }
        }
    }

    private static List<String> postmasterFile(Server server) throws IOException {
        return Files.readAllLines(server.dataDir().resolve("postgres/cluster/postmaster.pid"));
    }
}
