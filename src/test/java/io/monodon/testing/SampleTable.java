package io.monodon.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.arrow.BatchStream;
import io.monodon.base.Execution;
import io.monodon.lance.dataset.Appends;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Engine;
import io.monodon.lance.dataset.Overwrites;
import io.monodon.lance.dataset.edit.Deletes;
import io.monodon.lance.dataset.edit.Updates;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.table.TableFiles;
import io.monodon.lance.table.TableOptions;
import io.monodon.storage.local.LocalStore;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// A table of [RandomSql] rows in a folder where upstream can open it too, as `t`.
public final class SampleTable implements AutoCloseable {
    private final Engine engine = new Engine(64 << 20);
    private final Path folder;
    private final Execution execution;
    private final Dataset dataset;

    /// Opens the table, which need not exist yet.
    public SampleTable(Path folder, Execution execution) {
        this.folder = folder;
        this.execution = execution;
        dataset = engine.open(new LocalStore(folder.resolve("t.lance")));
    }

    /// Ids 0 to 119 in three fragments, of which every seventh is deleted and every tenth has moved to a fourth.
    public static SampleTable create(Path folder, boolean stableRowIds, Execution execution) {
        var table = new SampleTable(folder, execution);
        var random = new RandomSql(0);
        var options = new TableOptions(FileVersion.V2_2, stableRowIds);
        for (int first = 0; first < 120; first += 40) {
            try (BatchStream rows = random.rows(IntStream.range(first, first + 40), execution.allocator())) {
                if (first == 0) {
                    Overwrites.create(table.dataset, rows, options, execution);
                } else {
                    Appends.run(table.dataset, rows, execution);
                }
            }
        }
        Deletes.run(table.dataset, "id % 7 = 3", execution);
        Updates.run(table.dataset, List.of(Map.entry("big", "id")), "id % 10 = 0", execution);
        return table;
    }

    public Dataset dataset() {
        return dataset;
    }

    public List<List<Object>> rows(Query.Builder query) {
        return RandomData.rows(Queries.run(dataset.latest(), query.build(), execution));
    }

    public List<Object> column(String name, Query.Builder query) {
        return rows(query.columns(List.of(name))).stream().map(List::getFirst).toList();
    }

    public static Query.Builder byId() {
        return Query.builder().orderBy(List.of(new Query.Order("id", true, false)));
    }

    /// Every row as upstream reads it, in the order of the ids.
    public List<List<Object>> upstreamRows() {
        Upstream.Answer answer = Upstream.query(folder, List.of("table.query()"), execution.allocator())
                .getFirst();
        assertThat(answer.error()).isNull();
        return answer.rows().stream()
                .sorted(Comparator.comparingLong(row -> ((Number) row.getFirst()).longValue()))
                .toList();
    }

    /// Runs JavaScript that sees upstream's handle as `table`.
    public JsonNode upstream(String code) {
        return Sdk.run(
                "const table = await (await lancedb.connect(args.folder)).openTable('t');\n" + code,
                Map.of("folder", folder));
    }

    public long dataFileCount() {
        return dataset.files().store().list(TableFiles.DATA).size();
    }

    @Override
    public void close() {
        engine.close();
    }
}
