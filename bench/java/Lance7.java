import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.lance.Dataset;
import org.lance.WriteParams.WriteMode;
import org.lance.index.IndexOptions;
import org.lance.index.IndexParams;
import org.lance.index.IndexType;
import org.lance.index.scalar.ScalarIndexParams;
import org.lance.index.vector.HnswBuildParams;
import org.lance.index.vector.IvfBuildParams;
import org.lance.index.vector.PQBuildParams;
import org.lance.index.vector.RQBuildParams;
import org.lance.index.vector.SQBuildParams;
import org.lance.index.vector.VectorIndexParams;
import org.lance.ipc.FullTextQuery;
import org.lance.ipc.LanceScanner;
import org.lance.ipc.Query;
import org.lance.ipc.ScanOptions;
import org.lance.schema.SqlExpressions;

/// Upstream Lance 7 on the tables in a folder, through its Java binding.
final class Lance7 extends Side {
    private final BufferAllocator allocator = new RootAllocator();
    private final Map<String, Dataset> open = new HashMap<>();
    private final String folder;

    private Lance7(String folder) {
        this.folder = folder;
    }

    static void main(String[] arguments) throws Exception {
        new Lance7(arguments[0]).serve();
    }

    @Override
    Callable<Answer> prepare(JsonNode call) {
        String uri = folder + "/" + call.get("table").asText() + ".lance";
        Dataset table = open.get(uri);
        if (call.has("offsets")) {
            List<Long> offsets = numbers(call.get("offsets"));
            List<String> columns = texts(call.get("columns"));
            return () -> drain(table.take(offsets, columns), call);
        }
        if (call.get("do").asText().equals("read")) {
            ScanOptions options = options(call);
            return () -> {
                try (LanceScanner scanner = table.newScan(options)) {
                    return drain(scanner.scanBatches(), call);
                }
            };
        }
        return () -> {
            change(uri, table, call);
            return Answer.ofRows(open.get(uri).countRows());
        };
    }

    private static ScanOptions options(JsonNode call) {
        var options = new ScanOptions.Builder().columns(texts(call.get("columns")));
        if (call.has("filter")) {
            options.filter(call.get("filter").asText());
        }
        if (call.has("text")) {
            options.fullTextQuery(FullTextQuery.match(call.get("text").asText(), "text"))
                    .limit(10);
        }
        if (call.has("vector")) {
            Query.Builder search = new Query.Builder()
                    .setColumn("vector")
                    .setKey(floats(call.get("vector")))
                    .setK(10)
                    .setUseIndex(!call.path("exact").asBoolean());
            if (call.path("probes").asInt() > 0) {
                search.setNprobes(call.get("probes").asInt());
            }
            if (call.path("refine").asInt() > 0) {
                search.setRefineFactor(call.get("refine").asInt());
            }
            options.nearest(search.build());
        }
        return options.build();
    }

    private static Answer drain(ArrowReader rows, JsonNode call) throws IOException {
        var answer = new Answer();
        try (rows) {
            while (rows.loadNextBatch()) {
                answer.add(rows.getVectorSchemaRoot().getVector(shown(call)));
            }
        }
        return answer;
    }

    private void change(String uri, Dataset table, JsonNode call) throws IOException {
        switch (call.get("do").asText()) {
            case "create" -> write(uri, WriteMode.CREATE, call);
            case "append" -> write(uri, WriteMode.APPEND, call);
            case "index" -> table.createIndex(index(call, table.countRows()));
            case "compact" -> table.compact();
            case "addColumn" ->
                table.addColumns(
                        new SqlExpressions.Builder()
                                .withExpression(
                                        call.get("column").asText(),
                                        call.get("sql").asText())
                                .build(),
                        Optional.empty());
            default -> throw new IllegalArgumentException(call.toString());
        }
    }

    private void write(String uri, WriteMode mode, JsonNode call) throws IOException {
        try (var rows =
                new ArrowStreamReader(FileChannel.open(Path.of(call.get("file").asText())), allocator)) {
            open.put(
                    uri,
                    Dataset.write()
                            .allocator(allocator)
                            .reader(rows)
                            .uri(uri)
                            .mode(mode)
                            .execute());
        }
    }

    private static IndexOptions index(JsonNode call, long rows) {
        String kind = call.get("kind").asText();
        IndexParams.Builder parameters = IndexParams.builder();
        switch (kind) {
            case "FTS" ->
                parameters.setScalarIndexParams(ScalarIndexParams.create(
                        "inverted", "{\"base_tokenizer\": \"simple\", \"language\": \"English\"}"));
            case "BTREE" -> parameters.setScalarIndexParams(ScalarIndexParams.create("btree"));
            default ->
                parameters.setVectorIndexParams(
                        vectorIndex(kind, rows, call.get("length").asInt()));
        }
        IndexType type = kind.equals("FTS") ? IndexType.INVERTED : IndexType.valueOf(kind);
        return IndexOptions.builder(List.of(call.get("column").asText()), type, parameters.build())
                .replace(true)
                .build();
    }

    /// The binding's defaults ignore the table's size, so these are the ones that the SDK picks.
    private static VectorIndexParams vectorIndex(String kind, long rows, int length) {
        int partitionRows = kind.contains("HNSW") ? 1 << 20 : kind.endsWith("PQ") || kind.endsWith("SQ") ? 8192 : 4096;
        var index = new VectorIndexParams.Builder(new IvfBuildParams.Builder()
                .setNumPartitions((int) Math.max(1, rows / partitionRows))
                .build());
        if (kind.contains("HNSW")) {
            index.setHnswParams(new HnswBuildParams.Builder().build());
        }
        if (kind.endsWith("PQ")) {
            index.setPqParams(
                    new PQBuildParams.Builder().setNumSubVectors(length / 16).build());
        } else if (kind.endsWith("SQ")) {
            index.setSqParams(new SQBuildParams.Builder().build());
        } else if (kind.endsWith("RQ")) {
            index.setRqParams(new RQBuildParams.Builder().build());
        }
        return index.build();
    }
}
