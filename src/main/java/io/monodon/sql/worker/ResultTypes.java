package io.monodon.sql.worker;

import static io.monodon.arrow.Buffers.MEMORY;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.TimeUnit;

/// Brings a result into the types that the server knows, by editing DuckDB's Arrow structs. Intervals become
/// durations, a list's items are named as Lance names them, and no two columns or members keep one name.
///
/// @param schema the edited struct
record ResultTypes(long schema, String name, String format, List<ResultTypes> children) {
    private static final long MICROS_PER_DAY = TimeUnit.DAYS.toMicros(1);
    private static final String INTERVAL = "tin";
    private static final int INTERVAL_BYTES = 16;

    private static final long RELEASE_NOTHING =
            DuckDb.pointer((schema, _, _, _) -> CData.set(schema, CData.SCHEMA_RELEASE, 0));

    /// Reads a schema, which stays the caller's and must outlive the edited copy in `arena`.
    static ResultTypes of(long original, String name, Arena arena) {
        long schema = arena.allocate(JAVA_LONG, CData.SCHEMA_WORDS)
                .copyFrom(MEMORY.asSlice(original, CData.SCHEMA_WORDS * Long.BYTES))
                .address();
        CData.set(schema, CData.SCHEMA_RELEASE, RELEASE_NOTHING);
        String format = MEMORY.getString(CData.get(schema, CData.SCHEMA_FORMAT));
        if (format.startsWith("+u")) {
            throw new QueryException("Column '" + name + "' is a union, which a result cannot hold; cast it");
        }
        if (format.equals(INTERVAL)) {
            CData.set(schema, CData.SCHEMA_FORMAT, arena.allocateFrom("tDu").address());
        }
        var children = new ArrayList<ResultTypes>();
        var taken = new HashSet<String>();
        for (int i = 0; i < CData.get(schema, CData.SCHEMA_CHILD_COUNT); i++) {
            long child = CData.get(CData.get(schema, CData.SCHEMA_CHILDREN), i);
            long own = CData.get(child, CData.SCHEMA_NAME);
            String wanted =
                    format.equals("+l") || format.startsWith("+w") ? "item" : own == 0 ? "" : MEMORY.getString(own);
            String free = wanted;
            for (int suffix = 1; !taken.add(free); suffix++) {
                free = wanted + "_" + suffix;
            }
            children.add(of(child, name.isEmpty() ? free : name, arena));
            CData.set(
                    children.getLast().schema,
                    CData.SCHEMA_NAME,
                    arena.allocateFrom(free).address());
        }
        long[] copies = children.stream().mapToLong(ResultTypes::schema).toArray();
        CData.set(
                schema,
                CData.SCHEMA_CHILDREN,
                arena.allocateFrom(JAVA_LONG, copies).address());
        return new ResultTypes(schema, name, format, children);
    }

    void convertArray(long array) {
        for (int i = 0; i < children.size(); i++) {
            children.get(i).convertArray(CData.get(CData.get(array, CData.ARRAY_CHILDREN), i));
        }
        long day = switch (format) {
            case "ttu" -> MICROS_PER_DAY;
            case "ttn" -> TimeUnit.DAYS.toNanos(1);
            default -> 0;
        };
        if (day == 0 && !format.equals(INTERVAL)) {
            return;
        }
        long validity = CData.get(CData.get(array, CData.ARRAY_BUFFERS), 0);
        long values = CData.get(CData.get(array, CData.ARRAY_BUFFERS), 1);
        for (long row = 0; row < CData.get(array, CData.ARRAY_LENGTH); row++) {
            boolean valid =
                    validity == 0 || (MEMORY.get(JAVA_BYTE, validity + row / Byte.SIZE) >> row % Byte.SIZE & 1) != 0;
            if (day == 0) {
                CData.set(values, row, valid ? micros(values + row * INTERVAL_BYTES) : 0);
            } else if (valid && CData.get(values, row) >= day) {
                throw new QueryException(
                        "Column '" + name + "' holds the time 24:00:00, and a result's times end before that");
            }
        }
    }

    private long micros(long interval) {
        long days = MEMORY.get(JAVA_INT, interval + Integer.BYTES);
        if (MEMORY.get(JAVA_INT, interval) != 0 || Math.abs(days) > Long.MAX_VALUE / MICROS_PER_DAY / 2) {
            throw new QueryException("Column '" + name
                    + "' holds an interval of months or years, which is no fixed duration; cast it to VARCHAR");
        }
        return days * MICROS_PER_DAY + CData.get(interval, 1) / 1000;
    }
}
