package io.monodon.upgrade;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.models.StandInModel;
import io.monodon.soak.SimulatedClock;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Sdk;
import io.monodon.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/// What the released commit stored opens whole in today's server, from its data dir and from its backup. To cover
/// something more, extend a [Stored] or list a new one.
@Tag("partner")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class UpgradeIT {
    private static final String RELEASE = "8b0b438";
    private static final Map<Stored, JsonNode> SEEN = new LinkedHashMap<>();

    @TempDir
    private static Path folder;

    private static StandInModel model;
    private static Server server;

    @BeforeAll
    static void storeWithTheRelease() throws IOException, InterruptedException {
        model = new StandInModel();
        server = Server.startRelease(RELEASE, model.settings());
        Sandbox.post(
                        server.request(),
                        "/v1/namespace/" + Stored.NAMESPACE + "/create",
                        Map.of("properties", Map.of("note", "tab\t, line\n and ż")))
                .then()
                .statusCode(200);
        var unfinished = new UnfinishedJob(model);
        List<Stored> all = List.of(
                new LanceHistory(),
                new LanceIndexes(),
                new BloatedTables(),
                new IcebergEntries(),
                new DerivedData(),
                new LongTexts(),
                new QuotedStrings(),
                new AccessRules(),
                unfinished);
        for (Stored stored : all) {
            stored.write(server);
        }
        for (Stored stored : all) {
            SEEN.put(stored, stored.read(server));
        }
        succeeds(server.run(Map.of(), "backup", backup()));
        server.upgrade();
        unfinished.letFinish();
        assertThat(new ProcessBuilder("cp", "-a", "" + server.warehouse(), "" + folder)
                        .inheritIO()
                        .start()
                        .waitFor())
                .isZero();
    }

    @AfterAll
    static void stop() {
        model.close();
        if (server != null) {
            server.close();
        }
    }

    @TestFactory
    @Order(1)
    Stream<DynamicTest> theDataDir() {
        server.restart();
        return checks();
    }

    @TestFactory
    @Order(2)
    Stream<DynamicTest> theBackup() throws IOException, InterruptedException {
        server.stop();
        Stream.of("postgres", "warehouse").forEach(new LocalStore(server.dataDir())::deleteFolder);
        Files.move(folder.resolve("warehouse"), server.warehouse());
        succeeds(server.run(Map.of(), "restore", backup()));
        server.restart();
        assertThat(server.request().get("/api/v1/deletion-hold").<Boolean>path("held"))
                .isTrue();
        server.request().delete("/api/v1/deletion-hold").then().statusCode(204);
        return checks();
    }

    @Test
    @Order(3)
    void upkeepTakesNothingThatTheReleaseWouldHaveKept() throws IOException, SQLException {
        try (var clock = new SimulatedClock(server, folder)) {
            clock.advance(Duration.ofDays(8));
            await().atMost(Duration.ofMinutes(3))
                    .ignoreException(Sdk.Failure.class)
                    .untilAsserted(() -> {
                        clock.advance(Duration.ofDays(1));
                        for (Stored stored : SEEN.keySet()) {
                            stored.checkWeeksLater(server);
                        }
                    });
        }
    }

    /// Everything is compared before anything is changed.
    private static Stream<DynamicTest> checks() {
        return Stream.concat(
                SEEN.keySet().stream()
                        .map(stored -> dynamicTest(
                                name(stored) + " is as it was",
                                () -> assertHolds(stored.read(server), SEEN.get(stored), name(stored)))),
                SEEN.keySet().stream()
                        .map(stored -> dynamicTest(name(stored) + " can be used", () -> stored.use(server))));
    }

    private static void assertHolds(JsonNode now, JsonNode before, String path) {
        if (before.isObject() && now.isObject()) {
            before.forEachEntry((key, value) -> assertHolds(now.path(key), value, path + "/" + key));
        } else if (before.isArray() && now.isArray() && now.size() == before.size()) {
            for (int i = 0; i < before.size(); i++) {
                assertHolds(now.get(i), before.get(i), path + "/" + i);
            }
        } else {
            assertThat((Object) now).as(path).isEqualTo(before);
        }
    }

    private static String name(Stored stored) {
        return stored.getClass().getSimpleName();
    }

    private static String backup() {
        return folder.resolve("catalog.zip").toString();
    }

    private static void succeeds(Server.Run run) {
        assertThat(run.status()).as(run.output()).isZero();
    }
}
