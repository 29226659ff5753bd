package io.monodon.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Vectors;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.base.Execution;
import io.monodon.lance.dataset.Appends;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Overwrites;
import io.monodon.lance.query.Queries;
import io.monodon.lance.query.Query;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableOptions;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.stream.LongStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Schema;

/// Small tables of an `id` and a `text` made from it, for tests that are about something other than the data.
public final class Ids {
    public static final Schema SCHEMA =
            new Schema(List.of(RandomData.field("id", "int64"), RandomData.field("text", "string")));

    private Ids() {}

    /// The ids from `from` up to `to`.
    public static BatchStream rows(long from, long to, BufferAllocator allocator) {
        int count = (int) (to - from);
        FieldVector ids = Vectors.integers(SCHEMA.getFields().get(0), count, row -> from + row, allocator);
        FieldVector texts = Vectors.build(
                SCHEMA.getFields().get(1),
                allocator,
                vector -> Vectors.fillBytes(
                        vector,
                        LongStream.range(from, to)
                                .mapToObj(id -> ("row " + id).getBytes(UTF_8))
                                .toList()));
        return Batches.stream(SCHEMA, List.of(new Batch(List.of(ids, texts), count)));
    }

    /// The same rows as an Arrow stream.
    public static byte[] upload(long from, long to) {
        var bytes = new ByteArrayOutputStream();
        try (var allocator = new RootAllocator();
                BatchStream rows = rows(from, to, allocator)) {
            Ipc.writeStream(rows, bytes);
        }
        return bytes.toByteArray();
    }

    /// The rows of an Arrow file or stream.
    public static List<List<Object>> parse(byte[] ipc) {
        try (var allocator = new RootAllocator()) {
            return RandomData.rows(Ipc.read(new ByteArrayInputStream(ipc), allocator));
        }
    }

    public static Snapshot create(Dataset dataset, long from, long to, TableOptions options, Execution execution) {
        try (BatchStream rows = rows(from, to, execution.allocator())) {
            return Overwrites.create(dataset, rows, options, execution).snapshot();
        }
    }

    public static Snapshot append(Dataset dataset, long from, long to, Execution execution) {
        try (BatchStream rows = rows(from, to, execution.allocator())) {
            return Appends.run(dataset, rows, execution).snapshot();
        }
    }

    /// One integer column of a version, in the order of a scan.
    public static List<Long> read(Snapshot snapshot, String column, Execution execution) {
        return RandomData.rows(Queries.run(
                        snapshot, Query.builder().columns(List.of(column)).build(), execution))
                .stream()
                .map(row -> ((Number) row.getFirst()).longValue())
                .toList();
    }

    public static List<Long> range(long from, long to) {
        return LongStream.range(from, to).boxed().toList();
    }

    public static List<Long> of(JsonNode numbers) {
        return numbers.valueStream().map(JsonNode::asLong).toList();
    }
}
