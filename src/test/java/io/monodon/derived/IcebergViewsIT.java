package io.monodon.derived;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.api.lance.Remote;
import io.monodon.maintenance.IcebergRows;
import io.monodon.testing.Iceberg;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.restassured.response.Response;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IcebergViewsIT {
    private final Server server = Derived.SERVER;
    private final Sandbox sandbox = Sandbox.create(server);
    private final RESTCatalog catalog = Iceberg.connect(server);
    private final Remote remote = new Remote(server, sandbox.name());
    private final String view = "/api/v1/materialized-views/" + sandbox.id("v");

    @AfterEach
    void close() throws IOException {
        catalog.close();
    }

    private JsonNode refresh() {
        return Derived.result(Sandbox.post(server.request(), view + "/refresh", Map.of()));
    }

    private Response export(String from, Map<String, ?> body) {
        return Sandbox.post(server.request(), "/api/v1/tables/" + sandbox.id(from) + "/export", body);
    }

    private void assertFollows(Table table) {
        table.refresh();
        JsonNode ids = Derived.run(remote, "return (await ids((await db.openTable('v')).query())).map(Number);");
        assertThat(ids.valueStream().map(JsonNode::asLong))
                .containsExactlyInAnyOrderElementsOf(Iceberg.read(table).stream()
                        .map(row -> (Long) row.getFirst())
                        .toList());
    }

    @ParameterizedTest
    @CsvSource({"2,parquet", "3,orc"})
    void followsEveryKindOfDeleteAndEmbedsNothingTwice(String formatVersion, String format) throws IOException {
        Table table = catalog.buildTable(sandbox.identifier("t"), IcebergRows.SCHEMA)
                .withProperties(Map.of("format-version", formatVersion, "write.format.default", format))
                .create();
        var rows = new IcebergRows(table);
        Derived.run(
                remote,
                "await db.createMaterializedView('v', 't', { select: ['id', 'tags', ['vector', \"embed('row ' || id, 'standin')\"]] });");
        Derived.MODEL.drain();
        rows.append(0, 10);
        rows.append(10, 20);
        assertThat(refresh().path("rows_written").asInt()).isEqualTo(20);
        long whole = table.currentSnapshot().snapshotId();

        rows.deleteFirstRow(rows.files().getFirst());
        rows.deleteById(5);
        rows.append(20, 22);
        JsonNode second = refresh();
        assertThat(List.of(
                        second.path("rows_written").asInt(),
                        second.path("rows_deleted").asInt()))
                .containsExactly(2, 2);
        assertFollows(table);
        assertThat(refresh().path("mode").asText()).isEqualTo("no_op");

        Derived.result(Sandbox.post(
                server.request(),
                "/api/v1/entries/" + sandbox.id("t") + "/maintain",
                Map.of("steps", List.of("compact"))));
        assertThat(rows.files()).hasSize(1);
        refresh();
        assertFollows(table);
        assertThat(Derived.MODEL.drain()).hasSize(22).doesNotHaveDuplicates();

        server.request()
                .contentType("application/json")
                .body(Map.of("auto_refresh", true))
                .put(view + "/settings")
                .then()
                .statusCode(200);
        refresh();
        table.manageSnapshots().rollbackTo(whole).commit();
        Derived.run(
                remote,
                "await until(async () => (await admin('GET', `materialized-views/${args.name}.v`)).refreshed.source_version === '"
                        + whole + "');");
        assertFollows(table);
        assertThat(Derived.get(server.request(), "entries/" + sandbox.id("v") + "/lineage/steps")
                        .findValuesAsText("source_version"))
                .startsWith(Long.toString(whole))
                .endsWith(Long.toString(whole), "0");
        assertThat(Derived.get(server.request(), "entries/" + sandbox.id("t") + "/lineage")
                        .findValuesAsText("id"))
                .containsExactly(sandbox.id("v"));
    }

    @Test
    void carriesEveryTypeToLanceAndBack() throws IOException {
        var pair = Types.StructType.of(Types.NestedField.optional(101, "a", Types.IntegerType.get()));
        Record member = GenericRecord.create(pair).copy("a", 4);
        var values = new LinkedHashMap<org.apache.iceberg.types.Type, Object>();
        values.put(Types.BooleanType.get(), true);
        values.put(Types.IntegerType.get(), Integer.MIN_VALUE);
        values.put(Types.LongType.get(), Long.MAX_VALUE);
        values.put(Types.FloatType.get(), Float.NaN);
        values.put(Types.DoubleType.get(), -0.1);
        values.put(Types.DecimalType.of(30, 2), new BigDecimal("-12345678901234567890123.45"));
        values.put(Types.DateType.get(), LocalDate.of(1500, 1, 2));
        values.put(Types.TimeType.get(), LocalTime.of(23, 59, 59, 999_999_000));
        values.put(Types.TimestampType.withoutZone(), LocalDateTime.of(1969, 12, 31, 23, 59, 59, 1000));
        values.put(Types.TimestampType.withZone(), OffsetDateTime.parse("2024-02-29T01:02:03.000004Z"));
        values.put(Types.StringType.get(), "naïve 😀");
        values.put(Types.BinaryType.get(), ByteBuffer.wrap(new byte[] {0, -1}));
        values.put(pair, member);
        values.put(Types.ListType.ofOptional(102, Types.FloatType.get()), Arrays.asList(1f, null));
        values.put(Types.MapType.ofOptional(103, 104, Types.StringType.get(), Types.LongType.get()), Map.of("k", 1L));
        var fields = new ArrayList<Types.NestedField>();
        values.keySet()
                .forEach(type -> fields.add(Types.NestedField.optional(fields.size() + 1, "c" + fields.size(), type)));
        Table table = catalog.createTable(sandbox.identifier("t"), new Schema(fields));
        Iceberg.append(table, List.of(List.copyOf(values.values()), Collections.nCopies(fields.size(), null)));

        Derived.result(
                Sandbox.post(server.request(), view, Map.of("query", "SELECT * FROM `" + sandbox.name() + "`.t")));
        Derived.result(export("v", Map.of("to", sandbox.id("copy"))));
        Table copy = catalog.loadTable(sandbox.identifier("copy"));
        assertThat(copy.schema().asStruct()).isEqualTo(table.schema().asStruct());
        assertThat(Iceberg.read(copy)).isEqualTo(Iceberg.read(table));
    }

    @Test
    void exportsAVersionWithTheTypesThatIcebergLacks() {
        Derived.run(remote, """
                const table = await db.createTable("l", [{ id: 1, vector: [0.5, 2] }, { id: 2, vector: [1, 1] }]);
                await table.addColumns([
                  { name: "big", valueSql: "arrow_cast('18446744073709551615', 'UInt64')" },
                  { name: "small", valueSql: "CAST(id AS tinyint)" },
                  { name: "at", valueSql: "arrow_cast('2020-01-01T00:00:00.000001999', 'Timestamp(Nanosecond, None)')" }]);
                await table.delete("id = 2");
                """);
        String to = sandbox.id("copy");
        assertThat(Derived.ended(export("l", Map.of("to", to)))
                        .at("/error/message")
                        .asText())
                .contains("truncate_times");
        export("l", Map.of("to", to)).then().statusCode(409);
        export("l", Map.of("to", to, "replace", true, "version", 1)).then().statusCode(400);
        Derived.result(export("l", Map.of("to", to, "replace", true, "truncate_times", true, "version", 2)));
        assertThat(Iceberg.read(catalog.loadTable(sandbox.identifier("copy")))).hasSize(2);
        JsonNode result = Derived.result(export("l", Map.of("to", to, "replace", true, "truncate_times", true)));
        Table copy = catalog.loadTable(sandbox.identifier("copy"));
        assertThat(Iceberg.read(copy))
                .containsExactly(List.of(
                        1.0,
                        List.of(0.5f, 2f),
                        new BigDecimal("18446744073709551615"),
                        1,
                        LocalDateTime.parse("2020-01-01T00:00:00.000001")));
        assertThat(result.path("snapshot_id").asLong())
                .isEqualTo(copy.currentSnapshot().snapshotId());
        assertThat(Derived.get(server.request(), "entries/" + to + "/lineage/steps")
                        .findValuesAsText("source_version"))
                .containsExactly("3", "2");
    }
}
