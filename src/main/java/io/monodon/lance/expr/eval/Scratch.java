package io.monodon.lance.expr.eval;

import com.google.protobuf.ByteString;
import io.monodon.arrow.value.Boxing;
import io.monodon.base.ErrorCode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Counts the bytes that an expression holds on the heap for one batch, or in its constants. It may hold a few times
/// what it has read, and a fixed amount more, so that only an expression that multiplies its input meets the limit.
public final class Scratch {
    /// What a string or a list costs beyond its content.
    public static final int OBJECT_BYTES = 24;

    private static final int GROWTH = 4;
    private static final long HEAP = Runtime.getRuntime().maxMemory();

    /// A function that takes a value may need many times its size.
    private static final long VALUE_BYTES = Math.clamp(HEAP / 256, 1 << 20, 16 << 20);

    /// Values are copied as they are made, and a query makes several batches at once.
    private static final long BATCH_BYTES = Math.clamp(HEAP / 32, 16 << 20, Boxing.MAX_BATCH_BYTES);

    private long allowance;
    private long valueAllowance;
    private long used;

    void allowForColumn(long bytes, long largestValue) {
        allowance += GROWTH * bytes;
        valueAllowance += GROWTH * largestValue;
    }

    public void allowForConstant(@Nullable Object value) {
        long bytes = sizeOf(value);
        allowForColumn(bytes, bytes);
    }

    public long used() {
        return used;
    }

    /// Forgets what was added since [#used] gave this count.
    public void releaseTo(long earlier) {
        used = earlier;
    }

    public void add(long bytes) {
        checkRoom(bytes);
        used += bytes;
    }

    @Nullable
    public Object hold(@Nullable Object value) {
        add(sizeOf(value));
        return value;
    }

    public void checkRoom(long bytes) {
        if (used + bytes > BATCH_BYTES + allowance) {
            throw tooMuch(BATCH_BYTES, "one batch of rows");
        }
    }

    /// To be called before a value of this size is made.
    public void checkValue(long bytes) {
        if (bytes > VALUE_BYTES + valueAllowance) {
            throw tooMuch(VALUE_BYTES, "one value");
        }
        checkRoom(bytes);
    }

    /// JSON is parsed into many objects, so a text that was computed may be only a part as large as another value.
    public void checkJson(@Nullable Object text) {
        checkValue(GROWTH * sizeOf(text));
    }

    private static RuntimeException tooMuch(long limit, String what) {
        return ErrorCode.LIMIT_EXCEEDED.error(
                "The expression passes the limit for %s: it may compute %d MiB, and %d times what it reads"
                        .formatted(what, limit >> 20, GROWTH));
    }

    public static long sizeOf(@Nullable Object value) {
        return switch (value) {
            case String text -> OBJECT_BYTES + (long) text.length();
            case ByteString bytes -> OBJECT_BYTES + (long) bytes.size();
            case List<?> items -> {
                long size = OBJECT_BYTES;
                for (Object item : items) {
                    size += sizeOf(item);
                }
                yield size;
            }
            case null, default -> Long.BYTES;
        };
    }
}
