package io.monodon.lance.file;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.lance.encoding.ArrowValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.file.blob.BlobWriter;
import io.monodon.lance.file.page.ColumnFields;
import io.monodon.lance.file.page.FieldWriter;
import io.monodon.lance.file.page.FileOutput;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.file.v20.ArrayColumnWriter;
import io.monodon.lance.file.v21.LeafWriter;
import io.monodon.lance.proto.ContainerProto.FileSummary;
import io.monodon.lance.proto.SchemaProto.StoredSchema;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.storage.ByteRange;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.ObjectWriter;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;

/// Writes one Lance file. There are no row groups: each column gathers its own values and writes a page when it has
/// enough, or when all columns together hold too much. Closing the writer before [#finish] discards the file.
public final class FileWriter implements AutoCloseable {
    private final LanceSchema schema;
    private final FileOutput output;
    private final BlobWriter blobs;
    private final List<Values> shapes = new ArrayList<>();
    private final List<FieldWriter> writers = new ArrayList<>();
    private final List<ByteRange> globalBuffers = new ArrayList<>();
    private final Map<String, String> metadata;
    private long rowCount;

    public FileWriter(
            ObjectStore dataFolder, String name, LanceSchema schema, FileVersion version, BufferAllocator allocator) {
        this.schema = schema;
        metadata = new HashMap<>(schema.metadata());
        ObjectWriter object = dataFolder.create(name);
        output = new FileOutput(object, version, allocator);
        blobs = new BlobWriter(dataFolder, name, object);
        try {
            for (LanceField field : schema.fields()) {
                shapes.add(ArrowValues.builder(field.toArrow(), null));
                writers.add(
                        version == FileVersion.V2_0
                                ? ArrayColumnWriter.forField(field, shapes.getLast(), output, blobs)
                                : LeafWriter.forField(field, shapes.getLast(), output, blobs));
            }
        } catch (RuntimeException e) {
            output.close();
            throw e;
        }
    }

    /// Fails if a version cannot store a schema, as the first write would.
    public static void checkStorable(LanceSchema schema, FileVersion version) {
        schema.fields().forEach(field -> LeafWriter.checkStorable(field, version));
    }

    /// Adds the rows of a batch, which stays the caller's. Its vectors follow the schema in order and type.
    public void write(Batch batch) {
        if (batch.columns().size() != writers.size()) {
            throw new IllegalArgumentException("A batch has " + batch.columns().size() + " columns for " + schema);
        }
        for (int i = 0; i < writers.size() && batch.rowCount() > 0; i++) {
            writers.get(i).write(ArrowValues.view(batch.column(i), shapes.get(i)), batch.rowCount(), rowCount);
        }
        rowCount += batch.rowCount();
    }

    /// Adds rows whose vectors it makes one by one, and frees again.
    public void write(int rows, IntFunction<FieldVector> column) {
        try (Batch batch = Batches.build(writers.size(), rows, column)) {
            write(batch);
        }
    }

    /// Lets blobs refer to objects elsewhere, which is otherwise refused. `check` throws for a URI that is not
    /// permitted.
    public void allowExternalBlobs(Consumer<String> check) {
        blobs.allowExternal(check);
    }

    /// Writes bytes that belong to the file as a whole, and returns their number for [FileReader#globalBuffer].
    public int addGlobalBuffer(MemorySegment bytes) {
        globalBuffers.add(output.writeBuffer(bytes));
        return globalBuffers.size();
    }

    /// Sets an entry in the metadata of the file's schema.
    public void putMetadata(String key, String value) {
        metadata.put(key, value);
    }

    /// The bytes written so far, with those that wait in memory counted before compression.
    public long bytesWritten() {
        return output.bytesWritten() + blobs.sideBytes();
    }

    /// Completes the file and makes it durable.
    public WrittenFile finish() {
        output.finishColumns();
        blobs.commitPack();
        var stored = StoredSchema.newBuilder()
                .addAllFields(schema.storedFields())
                .putAllMetadata(LanceSchema.toBytes(metadata));
        var summary =
                FileSummary.newBuilder().setSchema(stored).setRowCount(rowCount).build();
        globalBuffers.addFirst(output.writeBuffer(MemorySegment.ofArray(summary.toByteArray())));
        long size = output.commit(globalBuffers);
        blobs.keep();
        List<Integer> ids = ColumnFields.of(schema, output.version()).stream()
                .map(LanceField::id)
                .toList();
        return new WrittenFile(
                rowCount, size, ids, IntStream.range(0, ids.size()).boxed().toList());
    }

    @Override
    public void close() {
        try (blobs) {
            output.close();
        }
    }
}
