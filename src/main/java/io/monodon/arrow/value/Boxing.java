package io.monodon.arrow.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.monodon.base.ErrorCode;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Makes a batch of values from single ones.
public final class Boxing {
    /// The most bytes of strings that an expression may compute for one batch.
    public static final int MAX_BATCH_BYTES = 256 << 20;

    private Boxing() {}

    /// Asks for each row's value once, in order.
    public static Values collect(Field type, int count, IntFunction<@Nullable Object> value) {
        var nulls = new BitSet();
        Kind kind = Kind.of(type);
        if (kind.isLong()) {
            var longs = new long[count];
            each(count, value, nulls, (item, row) -> longs[row] = ((Number) item).longValue());
            return new Values.Longs(longs, nulls);
        }
        if (kind == Kind.REAL) {
            var doubles = new double[count];
            int bits = Types.bits(type);
            each(count, value, nulls, (item, row) -> doubles[row] = Types.round((Double) item, bits));
            return new Values.Doubles(doubles, nulls);
        }
        if (kind == Kind.BOOLEAN) {
            var truths = new BitSet(count);
            each(count, value, nulls, (item, row) -> truths.set(row, (Boolean) item));
            return new Values.Flags(truths, nulls);
        }
        if (kind == Kind.TEXT || kind == Kind.BINARY) {
            var data = new ByteArrayOutputStream();
            var starts = new int[count];
            var ends = new int[count];
            each(count, value, nulls, (item, row) -> {
                byte[] bytes = bytes(item);
                checkSize((long) data.size() + bytes.length);
                starts[row] = data.size();
                data.writeBytes(bytes);
                ends[row] = data.size();
            });
            return new Values.Bytes(data.toByteArray(), starts, ends, kind == Kind.TEXT, nulls);
        }
        var objects = new Object[count];
        each(count, value, nulls, (item, row) -> objects[row] = item);
        return new Values.Boxed(row -> objects[row], nulls);
    }

    private static void each(
            int count, IntFunction<@Nullable Object> value, BitSet nulls, ObjIntConsumer<Object> store) {
        for (int row = 0; row < count; row++) {
            Object item = value.apply(row);
            if (item == null) {
                nulls.set(row);
            } else {
                store.accept(item, row);
            }
        }
    }

    public static byte[] bytes(Object value) {
        return value instanceof String text ? text.getBytes(UTF_8) : ((ByteString) value).toByteArray();
    }

    public static void checkSize(long bytes) {
        if (bytes > MAX_BATCH_BYTES) {
            throw ErrorCode.LIMIT_EXCEEDED.error("The expression passes the limit of " + MAX_BATCH_BYTES
                    + " bytes of computed strings in one batch");
        }
    }

    public static Values repeat(Field type, @Nullable Object value, int count) {
        Values one = collect(type, 1, _ -> value);
        var nulls = new BitSet();
        nulls.set(0, count, value == null);
        return switch (one) {
            case Values.Longs longs -> {
                var values = new long[count];
                Arrays.fill(values, longs.values()[0]);
                yield new Values.Longs(values, nulls);
            }
            case Values.Doubles doubles -> {
                var values = new double[count];
                Arrays.fill(values, doubles.values()[0]);
                yield new Values.Doubles(values, nulls);
            }
            case Values.Flags flags -> {
                var truths = new BitSet();
                truths.set(0, count, flags.truths().get(0));
                yield new Values.Flags(truths, nulls);
            }
            case Values.Bytes bytes -> {
                var ends = new int[count];
                Arrays.fill(ends, bytes.ends()[0]);
                yield new Values.Bytes(bytes.data(), new int[count], ends, bytes.text(), nulls);
            }
            case Values.Boxed _ -> new Values.Boxed(_ -> one.at(0), nulls);
        };
    }
}
