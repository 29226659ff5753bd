package io.monodon.arrow.value;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.monodon.arrow.Bits;
import io.monodon.arrow.Slots;
import io.monodon.base.ErrorCode;
import java.lang.foreign.ValueLayout;
import java.util.AbstractList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// Reads Arrow vectors as values. Lists and structs are views, so a long vector costs nothing until it is used.
public final class ValueReader {
    private ValueReader() {}

    /// Takes over `nulls`, the rows that are null whatever the vector holds.
    public static Values read(Slots column, int count, BitSet nulls) {
        for (int row = column.nextNull(0, count); row < count; row = column.nextNull(row + 1, count)) {
            nulls.set(row);
        }
        Kind kind = Kind.of(column.type());
        if (kind.isLong()) {
            return new Values.Longs(column.integers(count), nulls);
        }
        return switch (kind) {
            case REAL -> {
                var values = new double[count];
                for (int row = 0; row < count; row++) {
                    values[row] = column.real(row);
                }
                yield new Values.Doubles(values, nulls);
            }
            case BOOLEAN -> {
                BitSet truths = BitSet.valueOf(
                        column.data().asSlice(0, Bits.bytesFor(count)).asByteBuffer());
                yield Values.Flags.of(truths.get(0, count), nulls);
            }
            case TEXT, BINARY -> bytes(column, count, kind == Kind.TEXT, nulls);
            default -> new Values.Boxed(row -> requireNonNull(value(column, row)), nulls);
        };
    }

    private static Values bytes(Slots column, int count, boolean text, BitSet nulls) {
        long base = column.start(0);
        long size = column.start(count) - base;
        if (size > Integer.MAX_VALUE - 8) {
            throw ErrorCode.LIMIT_EXCEEDED.error("An expression reads more than 2 GiB of one column in one batch");
        }
        int[] offsets = column.starts(count);
        byte[] data = column.data().asSlice(base, size).toArray(ValueLayout.JAVA_BYTE);
        return new Values.Bytes(data, offsets, Arrays.copyOfRange(offsets, 1, count + 1), text, nulls);
    }

    /// A value as a constant holds it.
    public static @Nullable Object value(Slots column, int row) {
        if (column.isNull(row)) {
            return null;
        }
        return switch (Kind.of(column.type())) {
            case BOOLEAN -> Bits.get(column.data(), row);
            case REAL -> column.real(row);
            case DECIMAL -> column.decimal(row);
            case TEXT -> column.text(row);
            case BINARY -> ByteString.copyFrom(column.bytes(row).asByteBuffer());
            case LIST -> {
                int start = (int) column.start(row);
                yield view(
                        (int) column.start(row + 1) - start,
                        i -> value(column.children().getFirst(), start + i));
            }
            case STRUCT ->
                view(column.children().size(), i -> value(column.children().get(i), row));
            default -> column.integer(row);
        };
    }

    static List<@Nullable Object> view(int size, IntFunction<@Nullable Object> item) {
        return new AbstractList<>() {
            @Override
            public @Nullable Object get(int index) {
                return item.apply(Objects.checkIndex(index, size));
            }

            @Override
            public int size() {
                return size;
            }
        };
    }
}
