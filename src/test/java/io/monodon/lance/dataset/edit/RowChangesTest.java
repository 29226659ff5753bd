package io.monodon.lance.dataset.edit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.LogicalTypes;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.lance.dataset.Overwrites;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.query.TableBlobs;
import io.monodon.lance.table.TableOptions;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomData;
import io.monodon.testing.SampleTable;
import io.monodon.testing.Shorthands;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class RowChangesTest {
    @RegisterExtension
    final Memory memory = new Memory();

    @TempDir
    Path folder;

    private SampleTable table;

    @BeforeEach
    void create() {
        table = SampleTable.create(folder, true, memory.execution());
    }

    @AfterEach
    void close() {
        table.close();
    }

    /// Merges rows that are computed from the table's own, with columns given as names and SQL in turn.
    private ChangedRows merge(SampleTable target, MergeClauses clauses, String filter, String... columns) {
        var projections = new LinkedHashMap<String, String>();
        for (int i = 0; i < columns.length; i += 2) {
            projections.put(columns[i], columns[i + 1]);
        }
        try (BatchStream source = Queries.run(
                table.dataset().at(1),
                Query.builder().filter(filter).projections(projections).build(),
                memory.execution())) {
            return MergeInserts.run(target.dataset(), clauses, source, memory.execution());
        }
    }

    @Test
    void parallelUpsertsOfOneNewKeyLeaveOneRow() {
        // A second engine has its own queue, as another server would.
        try (var other = new SampleTable(folder, memory.execution())) {
            IntStream.range(0, 8)
                    .mapToObj(i -> CompletableFuture.runAsync(
                            () -> merge(
                                    i % 2 == 0 ? table : other,
                                    Shorthands.upsert("id"),
                                    "id = 0",
                                    "id",
                                    "500",
                                    "big",
                                    "" + i),
                            Thread::startVirtualThread))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
        assertThat(table.column("big", Query.builder().filter("id = 500"))).hasSize(1);
        assertThat(table.dataFileCount()).isEqualTo(4 + 8);
    }

    @Test
    void aCompositeKeyMatchesOnAllItsColumnsAndNullMatchesNothing() {
        MergeClauses clauses = Shorthands.upsert("big", "entityName");
        String[] columns = {
            "id", "id + 1000", "big", "900 + id % 2", "entityName", "CASE WHEN id < 2 THEN 'a' WHEN id < 4 THEN 'b' END"
        };
        assertThat(merge(table, clauses, "id < 6", columns).inserted()).isEqualTo(6);
        ChangedRows again = merge(table, clauses, "id < 6", columns);
        assertThat(List.of(again.updated(), again.inserted())).containsExactly(4L, 2L);
    }

    @Test
    void aSourceRowUpdatesEveryRowWithItsKey() {
        long holders = Queries.count(table.dataset().latest(), "entityName = 'whale'", memory.execution());
        assertThat(merge(table, Shorthands.upsert("entityName"), "id = 0", "entityName", "'whale'", "note", "'seen'")
                        .updated())
                .isEqualTo(holders)
                .isGreaterThan(1);
        assertThat(table.column("note", Query.builder().filter("entityName = 'whale'")))
                .containsOnly("seen");
    }

    @Test
    void aRefusedChangeNamesItsCauseAndLeavesNothingBehind() {
        Execution execution = memory.execution();
        MergeClauses upsert = Shorthands.upsert("id");
        Map<String, Runnable> refused = Map.of(
                "key (id = 700, entityName = 'x') more than once",
                        () -> merge(
                                table,
                                Shorthands.upsert("id", "entityName"),
                                "id < 2",
                                "id",
                                "700",
                                "entityName",
                                "'x'"),
                "lacks the key column 'id'", () -> merge(table, upsert, "id < 2", "big", "1"),
                "no column 'extra'", () -> merge(table, upsert, "id < 2", "id", "id", "extra", "1"),
                "lacks 'point.odd name'",
                        () -> merge(table, upsert, "id < 2", "id", "id", "point", "named_struct('x', 1)"),
                "'id' is not nullable", () -> merge(table, Shorthands.upsert("big"), "id < 2", "big", "id * 9999"),
                "Column 'id' is not nullable",
                        () -> Updates.run(
                                table.dataset(), List.of(Map.entry("id", "nullif(id, 110)")), null, execution),
                "cannot be cast to int8",
                        () -> Updates.run(table.dataset(), List.of(Map.entry("tiny", "id + 10")), null, execution),
                "cannot be cast to list of 4 float",
                        () -> Updates.run(table.dataset(), List.of(Map.entry("vector", "[1, 2]")), null, execution),
                "position 5", () -> Deletes.run(table.dataset(), "id =", execution));
        long version = table.dataset().latest().version();
        refused.forEach((message, change) -> assertThatThrownBy(change::run)
                .isInstanceOf(MonodonException.class)
                .hasMessageContaining(message));
        assertThat(table.dataset().latest().version()).isEqualTo(version);
        assertThat(table.dataFileCount()).isEqualTo(4);
    }

    @Test
    void anUpdateSeesTheRowAsItWasAndSetsJsonFromText() {
        Updates.run(
                table.dataset(),
                List.of(
                        Map.entry("big", "id"),
                        Map.entry("id", "big + 1000"),
                        Map.entry("doc", "'{\"b\": 1, \"a\": [2]}'")),
                "id = 20",
                memory.execution());
        assertThat(table.rows(Query.builder().filter("_rowid = 20").columns(List.of("id", "big", "doc"))))
                .containsExactly(List.of(1020, 20L, "{\"a\":[2],\"b\":1}"));
    }

    @Test
    void rowsOfEveryTypeMoveUnchangedAndSortByEachColumn() {
        Execution execution = memory.execution();
        try (var wide = new SampleTable(folder.resolve("wide"), execution)) {
            Schema schema = RandomData.everyType();
            try (BatchStream rows =
                    Batches.stream(schema, List.of(RandomData.batch(schema, 90, new Random(1), memory.allocator())))) {
                Overwrites.create(wide.dataset(), rows, TableOptions.DEFAULT, execution);
            }
            AddColumns.computed(
                    wide.dataset(), List.of(Map.entry("id", "CAST(_rowid AS int)"), Map.entry("mark", "0")), execution);
            Query.Builder original = SampleTable.byId()
                    .columns(schema.getFields().stream().map(Field::getName).toList());
            List<List<Object>> before = wide.rows(original);

            Updates.run(wide.dataset(), List.of(Map.entry("mark", "1")), "id % 3 = 0", execution);
            assertThat(merge(wide, Shorthands.upsert("id"), "id < 30", "id", "id * 2", "mark", "2")
                            .updated())
                    .isEqualTo(30);
            try (BatchStream all = Queries.run(
                    wide.dataset().latest(), Query.builder().filter("id > 50").build(), execution)) {
                assertThat(MergeInserts.run(wide.dataset(), Shorthands.upsert("id"), all, 300, execution)
                                .updated())
                        .isEqualTo(39);
            }
            assertThat(wide.rows(original)).isEqualTo(before);
            for (Field field : schema.getFields()) {
                List<Object> sorted = wide.column(
                        field.getName(),
                        Query.builder().orderBy(List.of(new Query.Order(field.getName(), true, true))));
                assertThat(sorted.stream().dropWhile(Objects::isNull))
                        .as(field.toString())
                        .doesNotContainNull();
                assertThat(sorted).containsExactlyInAnyOrderElementsOf(wide.column(field.getName(), Query.builder()));
            }
        }
    }

    @Test
    void blobsComeFromBinaryAndKeepTheirBytesWhenRowsMove() {
        Execution execution = memory.execution();
        Field blob = LogicalTypes.toArrow(
                "photo",
                "struct",
                true,
                Map.of(LogicalTypes.EXTENSION_NAME, "lance.blob.v2"),
                List.of(RandomData.field("data", "large_binary"), RandomData.field("uri", "string")));
        AddColumns.nulls(table.dataset(), new Schema(List.of(blob)), execution);
        merge(
                table,
                Shorthands.upsert("id"),
                "id < 3",
                "id",
                "id",
                "photo",
                "CAST(repeat('x', nullif(id, 0) * 40000) AS binary)");
        assertThat(Updates.run(table.dataset(), List.of(Map.entry("big", "5")), "photo.size > 0", execution)
                        .updated())
                .isEqualTo(2);
        merge(table, Shorthands.upsert("id"), "id < 3", "id", "id", "big", "6");

        assertThat(
                        RandomData.rows(new TableBlobs(table.dataset().latest(), "photo")
                                        .read(new long[] {0, 1, 2}, execution))
                                .stream()
                                .map(List::getFirst))
                .containsExactly(null, "78".repeat(40_000), "78".repeat(80_000));
        assertThat(table.upstreamRows()).hasSameSizeAs(table.rows(Query.builder()));
        assertThatThrownBy(() -> DropColumns.run(table.dataset(), List.of("photo.data"), execution))
                .hasMessageContaining("stored as one value");
    }

    @Test
    void deletingEveryRowDropsEveryFragment() {
        assertThat(Deletes.run(table.dataset(), "true", memory.execution())
                        .snapshot()
                        .fragments())
                .isEmpty();
        assertThat(table.upstreamRows()).isEmpty();
    }
}
