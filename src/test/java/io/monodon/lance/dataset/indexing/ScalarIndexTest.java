package io.monodon.lance.dataset.indexing;

import static io.monodon.testing.RandomData.field;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Vectors;
import io.monodon.base.MonodonException;
import io.monodon.base.Progress;
import io.monodon.lance.dataset.Appends;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Overwrites;
import io.monodon.lance.dataset.compaction.Compaction;
import io.monodon.lance.dataset.edit.Deletes;
import io.monodon.lance.dataset.edit.Updates;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.scalar.IndexSearch;
import io.monodon.lance.index.scalar.SkippedRows;
import io.monodon.lance.query.Hits;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.query.RowSource;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableOptions;
import io.monodon.testing.Ids;
import io.monodon.testing.RandomData;
import io.monodon.testing.Upstream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/// Scalar indexes never change a filter's answer, here or in upstream.
class ScalarIndexTest extends IndexFixture {
    private static final Map<String, IndexKind> KINDS = new TreeMap<>(Map.of(
            "n", IndexKind.BTREE,
            "real", IndexKind.BTREE,
            "nested.word", IndexKind.BTREE,
            "word", IndexKind.BITMAP,
            "ratio", IndexKind.BITMAP,
            "flag", IndexKind.BITMAP,
            "tags", IndexKind.LABEL_LIST));
    private static final Map<IndexKind, List<String>> INEXACT_KINDS = new TreeMap<>(Map.of(
            IndexKind.ZONEMAP, List.of("n", "real", "ratio", "word", "flag"),
            IndexKind.BLOOMFILTER, List.of("n", "real", "ratio", "nested.word"),
            IndexKind.NGRAM, List.of("word", "nested.word")));
    private static final List<String> PATTERNS = List.of(
            "'hal'", "'whale'", "'WHA'", "'wh'", "'größ'", "'w_al%'", "'%ale'", "'a%'", "'鯨%'", "'wha%e'", "'%'",
            "'w_%'");
    private static final List<String> WORDS = List.of("''", "'a'", "'whale'", "'größe'", "'鯨'", "'m'", "NULL");
    private static final List<String> REALS = List.of(
            "0.0",
            "-0.0",
            "1.5",
            "-2.0",
            "CAST('NaN' AS DOUBLE)",
            "-CAST('NaN' AS DOUBLE)",
            "CAST('inf' AS DOUBLE)",
            "NULL");
    private static final List<String> OPERATORS = List.of("=", "<>", "<", "<=", ">", ">=");
    private static final Schema SCHEMA = new Schema(List.of(
            field("id", "int64"),
            field("n", "int8"),
            field("real", "double"),
            field("ratio", "float"),
            field("word", "string"),
            field("flag", "bool"),
            field("tags", "list", field("item", "string")),
            field("nested", "struct", field("word", "string"))));

    private final Random random = new Random(6);
    private long nextId;

    private BatchStream rows(Schema schema, int count) {
        Batch batch = RandomData.batch(schema, count, random, memory.allocator());
        var columns = new ArrayList<>(batch.columns());
        columns.set(0, Vectors.integers(schema.getFields().getFirst(), count, row -> nextId + row, memory.allocator()))
                .close();
        nextId += count;
        return Batches.stream(schema, List.of(new Batch(columns, count)));
    }

    private Dataset table(Schema schema, int count, FileVersion version, boolean stableRowIds) {
        Dataset dataset = open();
        try (BatchStream rows = rows(schema, count)) {
            Overwrites.create(dataset, rows, new TableOptions(version, stableRowIds), memory.execution());
        }
        return dataset;
    }

    /// Zones of random values must be small for any to be ruled out.
    private void indexInSmallZones(Dataset dataset, String column, IndexKind kind) {
        var request = new IndexRequest(
                kind + " " + column, column, kind, Map.of("rows_per_zone", "3", "number_of_items", "5"));
        Indexes.create(dataset, request, memory.execution(), Progress.NONE);
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private String constant(String column) {
        return column.equals("n") ? "" + random.nextInt(-100, 101) : pick(column.endsWith("word") ? WORDS : REALS);
    }

    private String filter(int depth) {
        String column = pick(List.of("n", "real", "ratio", "word", "nested.word"));
        return switch (random.nextInt(depth == 0 ? 10 : 20)) {
            case 0, 1 -> column + " " + pick(OPERATORS) + " " + constant(column);
            case 2 -> "%s IN (%s, %s)".formatted(column, constant(column), constant(column));
            case 3 -> "%s BETWEEN %s AND %s".formatted(column, constant(column), constant(column));
            case 4 -> column + pick(List.of(" IS NULL", " IS NOT NULL"));
            case 5 -> pick(List.of("flag", "flag = false", "id % 3 = 0", "tags IS NULL"));
            case 6 -> "array_has(tags, " + pick(WORDS) + ")";
            case 7 -> "array_has_%s(tags, [%s, 'a'])".formatted(pick(List.of("any", "all")), pick(WORDS));
            case 8 ->
                pick(List.of("word", "nested.word"))
                        + pick(List.of(" LIKE ", " ILIKE ", " NOT LIKE "))
                        + pick(PATTERNS);
            case 9 ->
                "%s(word, %s)"
                        .formatted(
                                pick(List.of("contains", "starts_with", "ends_with", "regexp_like")), pick(PATTERNS));
            case 10, 11 -> "NOT (" + filter(depth - 1) + ")";
            default -> "(%s %s %s)".formatted(filter(depth - 1), pick(List.of("AND", "OR")), filter(depth - 1));
        };
    }

    private void change(Dataset dataset) {
        String some = "id %% %d = 0 AND %s".formatted(random.nextInt(3, 9), filter(0));
        String column = pick(List.of("real", "ratio", "word"));
        switch (random.nextInt(7)) {
            case 0 -> {
                try (BatchStream rows = rows(SCHEMA, 1 + random.nextInt(300))) {
                    Appends.run(dataset, rows, memory.execution());
                }
            }
            case 1 -> Deletes.run(dataset, some, memory.execution());
            case 2, 3 -> update(dataset, some, column, constant(column));
            case 4 -> Compaction.run(dataset, 2_000, memory.execution());
            default -> catchUp(dataset);
        }
    }

    @ParameterizedTest
    @CsvSource({"true, true", "false, true", "true, false", "false, false"})
    void answersMatchAScanThroughWritesAndCompaction(boolean stableRowIds, boolean exactKinds) {
        Dataset dataset = table(SCHEMA, 6_000, FileVersion.V2_2, stableRowIds);
        for (int i = 0; i < REALS.size(); i++) {
            Updates.run(
                    dataset,
                    List.of(Map.entry("real", REALS.get(i)), Map.entry("ratio", REALS.get(i))),
                    "id % 40 = " + i,
                    memory.execution());
        }
        update(dataset, "id % 2 = 0", "n", "-n");
        if (exactKinds) {
            KINDS.forEach((column, kind) -> index(dataset, column, kind));
        } else {
            INEXACT_KINDS.forEach(
                    (kind, columns) -> columns.forEach(column -> indexInSmallZones(dataset, column, kind)));
        }
        int indexed = 0;
        for (int step = 0; step < 30; step++) {
            for (int i = 0; i < 12; i++) {
                String filter = filter(i % 3);
                checked(dataset.latest(), filter);
                indexed += plan(dataset.latest(), filter).contains("indexes=") ? 1 : 0;
            }
            change(dataset);
        }
        assertThat(indexed).isGreaterThan(120);
    }

    @ParameterizedTest
    @CsvSource({"V2_0, false", "V2_1, true", "V2_2, true"})
    void upstreamUsesOurIndexes(FileVersion version, boolean stableRowIds) {
        // Version 2.0 has no null structs.
        Dataset dataset = table(new Schema(SCHEMA.getFields().subList(0, 7)), 10_000, version, stableRowIds);
        List.of("n", "real", "word", "flag", "tags").forEach(column -> index(dataset, column, KINDS.get(column)));
        Deletes.run(dataset, "id % 5 = 0", memory.execution());
        update(dataset, "id % 101 = 0", "word", "'m'");
        Snapshot snapshot = catchUp(dataset);
        List<String> filters = List.of(
                "n = 7",
                "n IS NULL",
                "n BETWEEN 40 AND 50",
                "NOT (n < 95)",
                "real > 0 AND real < 1e9",
                "word = 'm'",
                "word IS NULL",
                "word > 'w'",
                "flag = true",
                "array_has_any(tags, ['a', '鯨'])",
                "array_has_all(tags, ['a', 'whale'])");
        JsonNode theirs = upstream("""
                return Promise.all(%s.map(async (filter) => {
                  const query = table.query().select(["id"]).where(filter);
                  assert.match(await query.explainPlan(true), /ScalarIndexQuery/, filter);
                  return ids(query);
                }));""".formatted(Upstream.js(filters)));
        for (int i = 0; i < filters.size(); i++) {
            assertThat(plan(snapshot, filters.get(i))).as(filters.get(i)).contains("IndexLookup");
            assertThat(Ids.of(theirs.get(i)).stream().sorted().toList())
                    .as(filters.get(i))
                    .isNotEmpty()
                    .isEqualTo(
                            checked(snapshot, filters.get(i)).stream().sorted().toList());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"BTREE", "BITMAP", "ZONEMAP", "BLOOMFILTER"})
    void everyPlainTypeIsIndexedOrRefused(IndexKind kind) {
        var fields = new ArrayList<>(List.of(field("id", "int64")));
        fields.addAll(RandomData.everyType().getFields());
        Dataset dataset = table(new Schema(fields), 200, FileVersion.V2_2, true);
        int built = 0;
        for (Field column : fields) {
            String name = "`" + column.getName() + "`";
            try {
                indexInSmallZones(dataset, name, kind);
            } catch (MonodonException e) {
                assertThat(e).hasMessageContaining("cannot hold");
                continue;
            }
            built++;
            Snapshot snapshot = dataset.latest();
            Expr.Column key = Sql.column(name, snapshot.schema().toArrow());
            try (BatchStream some = Queries.run(
                            snapshot,
                            Query.builder().columns(List.of(name)).limit(5L).build(),
                            memory.execution());
                    Batch batch = some.next()) {
                Expr listed = Sql.in(key, Sql.constants(batch.column(0)));
                assertThat(IndexSearch.of(snapshot, listed, memory.execution()) != null
                                || !new SkippedRows(snapshot, listed, memory.execution())
                                        .indexes()
                                        .isEmpty())
                        .as(name)
                        .isTrue();
                assertThat(addresses(snapshot, listed)).as(name).isEqualTo(addresses(dataset.at(1), listed));
            }
            checked(snapshot, name + " IS NULL");
        }
        assertThat(built).isGreaterThan(kind == IndexKind.BLOOMFILTER ? 13 : 15);
    }

    private long[] addresses(Snapshot snapshot, Expr filter) {
        try (RowSource rows = Queries.matching(snapshot, filter, memory.execution())) {
            Hits hits = rows.next();
            return hits == null ? new long[0] : hits.addresses();
        }
    }
}
