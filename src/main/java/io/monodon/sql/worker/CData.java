package io.monodon.sql.worker;

import static io.monodon.arrow.Buffers.MEMORY;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

/// The structs of Arrow's C data interface, as words of 64 bits.
final class CData {
    static final int SCHEMA_WORDS = 9;
    static final int SCHEMA_FORMAT = 0;
    static final int SCHEMA_NAME = 1;
    static final int SCHEMA_CHILD_COUNT = 4;
    static final int SCHEMA_CHILDREN = 5;
    static final int SCHEMA_RELEASE = 7;

    static final int ARRAY_WORDS = 10;
    static final int ARRAY_LENGTH = 0;
    static final int ARRAY_NULL_COUNT = 1;
    static final int ARRAY_BUFFER_COUNT = 3;
    static final int ARRAY_CHILD_COUNT = 4;
    static final int ARRAY_BUFFERS = 5;
    static final int ARRAY_CHILDREN = 6;
    static final int ARRAY_RELEASE = 8;
    static final int ARRAY_PRIVATE = 9;

    private CData() {}

    static long get(long struct, long word) {
        return DuckDb.longAt(struct + word * Long.BYTES);
    }

    static void set(long struct, long word, long value) {
        MEMORY.set(JAVA_LONG, struct + word * Long.BYTES, value);
    }
}
