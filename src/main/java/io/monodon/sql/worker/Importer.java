package io.monodon.sql.worker;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.sql.wire.ColumnType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.BiConsumer;

/// Turns the server's batches into DuckDB's chunks, without copying where their layouts agree. It serves one thread.
final class Importer implements AutoCloseable {
    private static final int CHUNK_ROWS = 2048;
    private static final long NULLABLE = 2;

    private final long handle;
    private long chunk;

    /// The number of the batch that it is at, in the order of its scan.
    long batchNumber;

    Importer(long context, List<ColumnType> columns) {
        try (Arena arena = Arena.ofConfined()) {
            long schema = schema(new ColumnType("", "+s", false, null, columns), arena);
            handle = DuckDb.get("arrow_importer_create", context, schema, CHUNK_ROWS);
        }
    }

    private static long schema(ColumnType column, Arena arena) {
        long[] children = column.children().stream()
                .mapToLong(child -> schema(child, arena))
                .toArray();
        return arena.allocateFrom(
                        JAVA_LONG,
                        arena.allocateFrom(column.format()).address(),
                        arena.allocateFrom(column.name()).address(),
                        column.json() ? metadata(arena, "ARROW:extension:name", "arrow.json") : 0,
                        NULLABLE,
                        children.length,
                        arena.allocateFrom(JAVA_LONG, children).address(),
                        0,
                        // DuckDB only checks that there is one, since the schema stays ours.
                        ReceivedBatch.RELEASE,
                        0)
                .address();
    }

    private static long metadata(Arena arena, String key, String value) {
        MemorySegment pairs = arena.allocate(3L * Integer.BYTES + key.length() + value.length(), Integer.BYTES);
        pairs.asByteBuffer()
                .order(ByteOrder.nativeOrder())
                .putInt(1)
                .putInt(key.length())
                .put(key.getBytes(UTF_8))
                .putInt(value.length())
                .put(value.getBytes(UTF_8));
        return pairs.address();
    }

    /// Lends DuckDB's name and type of each column.
    void forEachColumn(BiConsumer<Long, Long> action) {
        long schema = DuckDb.get("arrow_importer_get_schema", handle);
        try (Arena arena = Arena.ofConfined()) {
            long name = arena.allocate(JAVA_LONG, 2).address();
            for (long i = 0, count = DuckDb.get("schema_get_count", schema); i < count; i++) {
                action.accept(name, DuckDb.get("schema_get_field", schema, i, name));
            }
        } finally {
            DuckDb.destroy("schema", schema);
        }
    }

    /// Takes over an array of [ReceivedBatch].
    void append(long array) {
        DuckDb.call("arrow_importer_append", handle, array, 1, 1);
    }

    /// Goes on to the next chunk of the batch, and returns whether there is one.
    boolean advance() {
        DuckDb.destroy("data_chunk", chunk);
        chunk = 0;
        chunk = DuckDb.get("arrow_importer_next_chunk", handle);
        return chunk != 0;
    }

    /// Points a vector at a column of the chunk.
    void show(int column, long vector) {
        DuckDb.call("vector_reference", vector, DuckDb.get("data_chunk_get_vector", chunk, column));
    }

    @Override
    public void close() {
        DuckDb.destroy("data_chunk", chunk);
        DuckDb.destroy("arrow_importer", handle);
    }
}
