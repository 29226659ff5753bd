package io.monodon.api.iceberg;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.testing.Iceberg;
import io.monodon.testing.Races;
import io.restassured.response.Response;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadataParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommitsIT extends IcebergFixture {
    @Test
    void landsEveryConcurrentCommitWhoseRequirementsHold() {
        Table table = catalog.buildTable(id("t"), SCHEMA)
                .withProperty("write.metadata.delete-after-commit.enabled", "false")
                .create();
        Races.run(
                16,
                i -> post(base + "/tables/t", setProperty("key" + i, "v"))
                        .then()
                        .statusCode(200));
        assertThat(catalog.loadTable(id("t")).properties().keySet())
                .filteredOn(key -> key.startsWith("key"))
                .hasSize(16);
        assertThat(filesIn(table.location())).hasSize(17);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'set-default-spec', 'spec-id': 9",
                "'set-default-sort-order', 'sort-order-id': 9",
                "'set-current-schema', 'schema-id': 9",
                "'upgrade-format-version', 'format-version': 4",
                "'set-current-view-version', 'view-version-id': 1",
                "'set-properties', 'updates': {'write.metadata.compression-codec': 'zip'}",
                "'unheard-of'"
            })
    void refusesAnUpdateThatCannotApply(String action) {
        Table table = create("t");
        post(base + "/tables/t", ("{'updates': [{'action': " + action + "}]}").replace('\'', '"'))
                .then()
                .statusCode(400);
        assertThat(filesIn(table.location())).hasSize(1);
    }

    @Test
    void keepsEveryRowOfConcurrentAppends() {
        catalog.createTable(
                id("t"), SCHEMA, null, Map.of("commit.retry.num-retries", "50", "commit.retry.min-wait-ms", "5"));
        Races.run(6, i -> Iceberg.append(catalog.loadTable(id("t")), List.of(List.of((long) i))));
        assertThat(Iceberg.read(catalog.loadTable(id("t"))))
                .map(List::getFirst)
                .containsExactlyInAnyOrder(0L, 1L, 2L, 3L, 4L, 5L);
    }

    @Test
    void commitsToSeveralTablesOrToNone() {
        Table first = create("a");
        Table second = create("b");
        var stale = List.of(Map.of("type", "assert-current-schema-id", "current-schema-id", 7));
        Response refused = transact(change("a", "k", List.of()), change("b", "k", stale));
        assertThat(refused.<String>path("error.type")).isEqualTo("CommitFailedException");
        assertThat(transact(change("a", "k", List.of()), change("absent", "k", List.of()))
                        .statusCode())
                .isEqualTo(404);
        assertThat(catalog.loadTable(id("a")).properties()).doesNotContainKey("k");
        assertThat(filesIn(first.location())).hasSize(1);

        transact(change("a", "k", List.of()), change("b", "k", List.of()), change("a", "again", List.of()))
                .then()
                .statusCode(204);
        Stream.of(first, second).forEach(Table::refresh);
        assertThat(first.properties()).containsKeys("k", "again");
        assertThat(second.properties()).containsKey("k");
    }

    @Test
    void appliesARepeatedCommitOnce() {
        Table table = create("t");
        String key = UUID.randomUUID().toString();
        Function<Object, Response> send =
                body -> post(server.request().header("Idempotency-Key", key), base + "/tables/t", body);
        Races.run(4, _ -> send.apply(setProperty("k", "first")).then().statusCode(200));
        table.updateProperties().set("k", "second").commit();
        assertThat(send.apply(setProperty("k", "first")).<String>path("metadata.properties.k"))
                .isEqualTo("second");
        assertThat(filesIn(table.location())).hasSize(3);
        assertThat(send.apply(setProperty("k", "other")).statusCode()).isEqualTo(400);

        catalog.renameTable(id("t"), id("renamed"));
        assertThat(send.apply(setProperty("k", "first")).<String>path("error.type"))
                .isEqualTo("CommitStateUnknownException");
    }

    @Test
    void repeatsTheFirstAnswerToAKeyedDrop() {
        Function<UUID, Integer> drop = key -> server.request()
                .header("Idempotency-Key", key)
                .delete(base + "/tables/t")
                .statusCode();
        UUID early = UUID.randomUUID();
        UUID late = UUID.randomUUID();
        assertThat(drop.apply(early)).isEqualTo(404);
        create("t");
        assertThat(drop.apply(early)).isEqualTo(404);
        assertThat(drop.apply(late)).isEqualTo(204);
        create("t");
        assertThat(drop.apply(late)).isEqualTo(204);
        assertThat(catalog.tableExists(id("t"))).isTrue();
    }

    @Test
    void unregistersWithEveryAcknowledgedCommit() {
        create("t");
        var acknowledged = new ConcurrentLinkedQueue<String>();
        var last = new AtomicReference<Response>();
        Races.run(12, i -> {
            if (i == 6) {
                last.set(post(base + "/tables/t/unregister", ""));
            } else if (post(base + "/tables/t", setProperty("key" + i, "v")).statusCode() == 200) {
                acknowledged.add("key" + i);
            }
        });
        assertThat(catalog.tableExists(id("t"))).isFalse();
        Table again = catalog.registerTable(id("t"), last.get().path("metadata-location"));
        assertThat(again.properties().keySet().stream().filter(key -> key.startsWith("key")))
                .containsExactlyInAnyOrderElementsOf(acknowledged);
    }

    @Test
    void registersCompressedMetadataOverAnExistingTable() {
        Table table = catalog.createTable(id("t"), SCHEMA, null, Map.of("write.metadata.compression-codec", "gzip"));
        String empty = metadataLocation(table);
        assertThat(TableMetadataParser.read(table.io(), empty).uuid())
                .isEqualTo(table.uuid().toString());
        Iceberg.append(table, List.of(List.of(1L)));
        assertThat(catalog.registerTable(id("t"), empty, true).currentSnapshot())
                .isNull();
        assertThat(metadataLocation(table)).isEqualTo(empty).endsWith(".gz.metadata.json");
    }

    private Map<String, Object> change(String table, String key, List<?> requirements) {
        return Map.of(
                "identifier",
                id(table),
                "requirements",
                requirements,
                "updates",
                setProperty(key, "v").get("updates"));
    }

    private Response transact(Object... changes) {
        return post("/iceberg/v1/transactions/commit", Map.of("table-changes", changes));
    }
}
