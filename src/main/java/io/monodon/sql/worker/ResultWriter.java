package io.monodon.sql.worker;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.monodon.sql.wire.Frame;
import io.monodon.sql.wire.Link;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import org.apache.arrow.c.ArrowArray;
import org.apache.arrow.c.ArrowSchema;
import org.apache.arrow.c.CDataDictionaryProvider;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.commons.io.function.Uncheck;

/// Sends a result to the server as an Arrow stream.
final class ResultWriter implements WritableByteChannel {
    private static final BufferAllocator ALLOCATOR = new RootAllocator();
    private static final ByteBuffer WAITING = ByteBuffer.allocateDirect(256 << 10);

    private final Link server;

    private ResultWriter(Link server) {
        this.server = server;
    }

    static void write(long result, long mostRows, Link server) {
        WAITING.clear();
        try (Arena arena = Arena.ofConfined();
                var dictionaries = new CDataDictionaryProvider()) {
            long schema = arena.allocate(JAVA_LONG, CData.SCHEMA_WORDS).address();
            DuckDb.call("arrow_result_get_schema", result, schema);
            ResultTypes types;
            Schema columns;
            try {
                types = ResultTypes.of(schema, "", arena);
                columns = Data.importSchema(ALLOCATOR, ArrowSchema.wrap(types.schema()), dictionaries);
            } finally {
                ArrowSchema.wrap(schema).release();
            }
            try (VectorSchemaRoot root = VectorSchemaRoot.create(columns, ALLOCATOR)) {
                var output = new ResultWriter(server);
                var writer = new ArrowStreamWriter(root, dictionaries, output);
                long array = arena.allocate(JAVA_LONG, CData.ARRAY_WORDS).address();
                for (long left = mostRows; left > 0 && fetch(result, types, array); left -= root.getRowCount()) {
                    Data.importIntoVectorSchemaRoot(ALLOCATOR, ArrowArray.wrap(array), root, dictionaries);
                    Uncheck.run(writer::writeBatch);
                    output.flush();
                }
                writer.close();
            }
        }
    }

    private static boolean fetch(long result, ResultTypes types, long array) {
        DuckDb.call("arrow_result_fetch_array", result, array);
        if (CData.get(array, CData.ARRAY_RELEASE) == 0) {
            return false;
        }
        try {
            types.convertArray(array);
            return true;
        } catch (QueryException e) {
            ArrowArray.wrap(array).release();
            throw e;
        }
    }

    @Override
    public int write(ByteBuffer bytes) {
        int length = bytes.remaining();
        if (length <= WAITING.remaining()) {
            WAITING.put(bytes);
        } else {
            server.send(Frame.DATA, WAITING.flip(), bytes);
            WAITING.clear();
        }
        return length;
    }

    private void flush() {
        server.send(Frame.DATA, WAITING.flip());
        WAITING.clear();
    }

    @Override
    public boolean isOpen() {
        return true;
    }

    @Override
    public void close() {
        flush();
    }
}
