import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.base.Cancellation;
import io.monodon.base.Execution;
import io.monodon.base.MemoryBudget;
import io.monodon.base.Progress;
import io.monodon.lance.dataset.Appends;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Engine;
import io.monodon.lance.dataset.Overwrites;
import io.monodon.lance.dataset.compaction.Compaction;
import io.monodon.lance.dataset.edit.AddColumns;
import io.monodon.lance.dataset.indexing.Indexes;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.text.TextQuery;
import io.monodon.lance.index.vector.SearchOptions;
import io.monodon.lance.query.Nearest;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableOptions;
import io.monodon.storage.Location;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.RangeCache;
import io.monodon.storage.local.LocalStore;
import io.monodon.storage.s3.S3Endpoint;
import io.monodon.storage.s3.S3Provider;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import software.amazon.awssdk.auth.credentials.EnvironmentVariableCredentialsProvider;

/// Monodon's engine on the tables in a folder. Like its peers, it keeps each table open at one version.
final class Monodon extends Side {
    private final MemoryBudget budget = new MemoryBudget(6L << 30);
    private final Map<String, Snapshot> open = new HashMap<>();
    private final String folder;
    private Engine engine;
    private ObjectStore store;

    private Monodon(String folder) {
        this.folder = folder;
        forget();
    }

    static void main(String[] arguments) throws Exception {
        new Monodon(arguments[0]).serve();
    }

    private void forget() {
        open.clear();
        engine = new Engine(budget.cacheBytes() / 2);
        store = folder.startsWith("s3:")
                ? new S3Provider(
                                new S3Endpoint(System.getenv("AWS_ENDPOINT"), System.getenv("AWS_REGION"), true),
                                EnvironmentVariableCredentialsProvider.create(),
                                null,
                                new RangeCache(budget.cacheBytes() / 2))
                        .open(Location.parse(folder))
                : new LocalStore(Path.of(folder));
    }

    @Override
    Callable<Answer> prepare(JsonNode call) {
        if (call.path("cold").asBoolean()) {
            engine.close();
            forget();
        }
        String name = call.get("table").asText();
        Dataset table = engine.open(store.child(name + ".lance"));
        Function<Execution, Answer> work;
        if (call.get("do").asText().equals("read")) {
            Query.Builder query = query(call);
            work = execution -> read(open.computeIfAbsent(name, _ -> table.latest()), query.build(), call, execution);
        } else {
            open.remove(name);
            work = execution -> Answer.ofRows(change(table, call, execution).rowCount());
        }
        return () -> budget.run("bench", Cancellation.withoutDeadline(), work);
    }

    private static Query.Builder query(JsonNode call) {
        Query.Builder query = Query.builder()
                .columns(texts(call.get("columns")))
                .filter(call.path("filter").textValue());
        if (call.has("offsets")) {
            query.filter("_rowoffset IN (" + String.join(",", texts(call.get("offsets"))) + ")");
        }
        if (call.has("text")) {
            query.text(new TextQuery.Match("text", call.get("text").asText())).limit(10);
        }
        if (call.has("vector")) {
            int probes = call.path("probes").asInt();
            var options = new SearchOptions(
                    probes,
                    probes,
                    call.path("refine").asInt(),
                    0,
                    call.path("exact").asBoolean(),
                    false);
            query.nearest(new Nearest("vector", List.of(floats(call.get("vector"))), null, 10, null, null, options));
        }
        return query;
    }

    private static Answer read(Snapshot table, Query query, JsonNode call, Execution execution) {
        var answer = new Answer();
        try (BatchStream rows = Queries.run(table, query, execution)) {
            int shown = rows.schema().getFields().indexOf(rows.schema().findField(shown(call)));
            Batches.forEach(rows, batch -> answer.add(batch.column(shown)));
        }
        return answer;
    }

    private static Snapshot change(Dataset table, JsonNode call, Execution execution) {
        return switch (call.get("do").asText()) {
            case "create", "append" -> write(table, call, execution);
            case "index" -> {
                String column = call.get("column").asText();
                var index = new IndexRequest(
                        column + "_idx",
                        column,
                        IndexKind.valueOf(call.get("kind").asText()),
                        Map.of());
                yield Indexes.create(table, index, execution, Progress.NONE);
            }
            case "compact" ->
                Compaction.run(table, FragmentWriter.FULL_ROWS, execution).snapshot();
            case "addColumn" ->
                AddColumns.computed(
                        table,
                        List.of(Map.entry(
                                call.get("column").asText(), call.get("sql").asText())),
                        execution);
            default -> throw new IllegalArgumentException(call.toString());
        };
    }

    private static Snapshot write(Dataset table, JsonNode call, Execution execution) {
        try (InputStream file = Files.newInputStream(Path.of(call.get("file").asText()));
                BatchStream rows = Ipc.read(file, execution.allocator())) {
            return (call.get("do").asText().equals("create")
                            ? Overwrites.create(table, rows, TableOptions.DEFAULT, execution)
                            : Appends.run(table, rows, execution))
                    .snapshot();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
