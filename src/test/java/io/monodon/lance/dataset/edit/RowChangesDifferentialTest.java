package io.monodon.lance.dataset.edit;

import static io.monodon.testing.Upstream.js;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.schema.Json;
import io.monodon.testing.Memory;
import io.monodon.testing.RandomSql;
import io.monodon.testing.SampleTable;
import io.monodon.testing.Upstream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Random deletes, updates and merges run on one table by us and on its twin by upstream. After each, the counts and
/// rows agree, and upstream reads from our table what we do.
class RowChangesDifferentialTest {
    private static final List<String> LINEAGE =
            List.of("id", "_rowid", "_row_created_at_version", "_row_last_updated_at_version");

    @RegisterExtension
    final Memory memory = new Memory();

    @TempDir
    Path folder;

    private final Random random = new Random(Long.getLong("seed", 1));
    private final RandomSql sql = new RandomSql(random.nextLong());

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void randomChangesAgreeWithUpstream(boolean stableRowIds) {
        try (var ours = SampleTable.create(folder.resolve("ours"), stableRowIds, memory.execution());
                var theirs = SampleTable.create(folder.resolve("theirs"), stableRowIds, memory.execution())) {
            ours.upstream("await table.createIndex('big')");
            for (int step = 0; step < Integer.getInteger("steps", 25); step++) {
                Map<Object, List<Object>> before = lineage(ours);
                ChangedRows changed = switch (random.nextInt(4)) {
                    case 0 -> delete(ours, theirs);
                    case 1 -> update(ours, theirs);
                    default -> merge(ours, theirs);
                };
                assertThat(ours.rows(SampleTable.byId()))
                        .as("step " + step)
                        .isEqualTo(theirs.upstreamRows())
                        .isEqualTo(ours.upstreamRows());
                assertThat(ours.upstream("return table.countRows('big = 7')").asLong())
                        .as("upstream's count through its index")
                        .isEqualTo(Queries.count(changed.snapshot(), "big = 7", memory.execution()));
                if (stableRowIds) {
                    checkLineage(before, ours, changed);
                }
            }
        }
    }

    private static Map<Object, List<Object>> lineage(SampleTable table) {
        return table.rows(Query.builder().columns(LINEAGE)).stream()
                .collect(Collectors.toMap(List::getFirst, row -> row));
    }

    private void checkLineage(Map<Object, List<Object>> before, SampleTable table, ChangedRows changed) {
        long version = changed.snapshot().version();
        Collection<List<Object>> after = lineage(table).values();
        for (List<Object> row : after) {
            List<Object> old = before.get(row.getFirst());
            assertThat(row.subList(1, 3)).isEqualTo(old == null ? List.of(row.get(1), version) : old.subList(1, 3));
        }
        assertThat(after.stream().map(row -> row.get(1))).doesNotHaveDuplicates();
        assertThat(after.stream().filter(row -> row.getLast().equals(version)))
                .hasSize((int) (changed.inserted() + changed.updated()));
        assertThat(Upstream.query(
                                folder.resolve("ours"),
                                List.of("table.query().select(" + js(LINEAGE) + ")"),
                                memory.allocator())
                        .getFirst()
                        .rows())
                .containsExactlyInAnyOrderElementsOf(after);
    }

    private String filter() {
        return "id %% 9 = %d AND (%s)"
                .formatted(
                        random.nextInt(9),
                        List.of("true", "flag", "entityName LIKE '%a%'", "d > 1 OR point.x IS NULL")
                                .get(random.nextInt(4)));
    }

    private ChangedRows delete(SampleTable ours, SampleTable theirs) {
        String filter = filter();
        ChangedRows changed = Deletes.run(ours.dataset(), filter, memory.execution());
        assertThat(changed.deleted())
                .isEqualTo(theirs.upstream("return table.delete(" + js(filter) + ")")
                        .get("numDeletedRows")
                        .asLong());
        return changed;
    }

    private ChangedRows update(SampleTable ours, SampleTable theirs) {
        var options = new ArrayList<>(List.of(
                Map.entry("big", "7"),
                Map.entry("tiny", "tiny + 1"),
                Map.entry("entityName", "upper(entityName) || '!'"),
                Map.entry("f", "id / 4"),
                Map.entry("vector", "[1, 2, 3, 4]"),
                Map.entry("tags", "['x', 'y']"),
                Map.entry("note", "NULL"),
                Map.entry("born", "date '2024-02-29'")));
        Collections.shuffle(options, random);
        List<Map.Entry<String, String>> assignments = options.subList(0, 2);
        String filter = filter();
        ChangedRows changed = Updates.run(ours.dataset(), assignments, filter, memory.execution());
        Map<String, String> values = Map.ofEntries(assignments.getFirst(), assignments.getLast());
        assertThat(changed.updated())
                .isEqualTo(theirs.upstream(
                                "return table.update({valuesSql: %s, where: %s})".formatted(js(values), js(filter)))
                        .get("rowsUpdated")
                        .asLong());
        return changed;
    }

    private ChangedRows merge(SampleTable ours, SampleTable theirs) {
        boolean update = random.nextInt(4) > 0;
        var clauses = new MergeClauses(
                List.of("id"),
                update,
                update && random.nextBoolean() ? "source.big > target.big OR target.flag" : null,
                !update || random.nextBoolean(),
                random.nextInt(3) == 0,
                filter());
        List<Field> fields = RandomSql.SCHEMA
                .getFields()
                .subList(
                        0,
                        random.nextBoolean() ? 8 : RandomSql.SCHEMA.getFields().size());
        BatchStream source = Batches.map(
                sql.rows(random.ints(0, 200).distinct().limit(20), memory.allocator()),
                new Schema(fields),
                batch -> Batches.slice(
                        new Batch(batch.columns().subList(0, fields.size()), batch.rowCount()),
                        0,
                        batch.rowCount(),
                        memory.allocator()));
        Path file = Upstream.ipcFile(folder.resolve("source.arrow"), Json.asText(source, memory.allocator()));
        JsonNode expected = theirs.upstream("return table.inner.mergeInsert(['id'])"
                + (update ? ".whenMatchedUpdateAll(" + js(clauses.updateFilter()) + ")" : "")
                + (clauses.insertUnmatched() ? ".whenNotMatchedInsertAll()" : "")
                + (clauses.deleteMissing() ? ".whenNotMatchedBySourceDelete(" + js(clauses.deleteFilter()) + ")" : "")
                + ".execute(fs.readFileSync(" + js(file.toString()) + "))");
        try (InputStream input = Files.newInputStream(file);
                BatchStream upload = Ipc.read(input, memory.allocator())) {
            // Every other merge has so little memory that it is matched in shares on disk.
            ChangedRows changed = MergeInserts.run(
                    ours.dataset(), clauses, upload, random.nextBoolean() ? 500 : 1 << 20, memory.execution());
            assertThat(List.of(changed.inserted(), changed.updated(), changed.deleted()))
                    .as(clauses.toString())
                    .isEqualTo(Stream.of("numInsertedRows", "numUpdatedRows", "numDeletedRows")
                            .map(name -> expected.get(name).asLong())
                            .toList());
            return changed;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
