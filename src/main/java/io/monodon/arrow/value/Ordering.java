package io.monodon.arrow.value;

import com.google.protobuf.ByteString;
import io.monodon.arrow.Bits;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Utf8;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigDecimal;
import java.util.Comparator;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// The order of values. Strings go by their UTF-8 bytes, `-0.0` equals `0.0`, and NaN equals itself and is greatest.
/// Inside a list or a struct, null is least.
public final class Ordering {
    private Ordering() {}

    /// Compares a row of one vector with a row of another of the same type. Neither row may be null.
    @FunctionalInterface
    public interface OfRows {
        int compare(Slots left, int leftRow, Slots right, int rightRow);
    }

    public static OfRows ofRows(Field type) {
        Kind kind = Kind.of(type);
        if (kind.isLong()) {
            long flip = Types.isUnsignedLong(type) ? Long.MIN_VALUE : 0;
            return (left, i, right, j) -> Long.compare(left.integer(i) ^ flip, right.integer(j) ^ flip);
        }
        if (kind == Kind.REAL) {
            return (left, i, right, j) -> compare(left.real(i), right.real(j));
        }
        if (kind == Kind.TEXT || kind == Kind.BINARY) {
            return Ordering::compareBytes;
        }
        Comparator<Object> values = of(type);
        return (left, i, right, j) -> values.compare(ValueReader.value(left, i), ValueReader.value(right, j));
    }

    /// A number for a row that is not null. It never falls as the value rises, so only its ties need comparing.
    @FunctionalInterface
    public interface Rank {
        long of(Slots column, int row);

        /// A rank that orders this one's ties, if there is one.
        default @Nullable Rank finer() {
            return null;
        }
    }

    /// Eight bytes of a value, with zeros past its end.
    private record BytesRank(int offset) implements Rank {
        private static final int LAST_OFFSET = 120;

        @Override
        public long of(Slots column, int row) {
            long start = column.start(row) + offset;
            long left = Math.min(Long.BYTES, column.start(row + 1) - start);
            long bytes = 0;
            if (left > 0 && start + Long.BYTES <= column.data().byteSize()) {
                bytes = Long.reverseBytes(column.data().get(ValueLayout.JAVA_LONG_UNALIGNED, start))
                        & (-1L << (Byte.SIZE * (Long.BYTES - left)));
            } else {
                for (int i = 0; i < left; i++) {
                    bytes |= (column.data().get(ValueLayout.JAVA_BYTE, start + i) & 0xFFL)
                            << (Byte.SIZE * (Long.BYTES - 1 - i));
                }
            }
            return bytes ^ Long.MIN_VALUE;
        }

        @Override
        public @Nullable Rank finer() {
            return offset < LAST_OFFSET ? new BytesRank(offset + Long.BYTES) : null;
        }
    }

    public static Rank rank(Field type) {
        Kind kind = Kind.of(type);
        if (kind.isLong()) {
            long flip = Types.isUnsignedLong(type) ? Long.MIN_VALUE : 0;
            return (column, row) -> column.integer(row) ^ flip;
        }
        return switch (kind) {
            case REAL -> (column, row) -> rankOfBits(Double.doubleToLongBits(column.real(row) + 0.0));
            case TEXT, BINARY -> new BytesRank(0);
            case BOOLEAN -> (column, row) -> Bits.get(column.data(), row) ? 1 : 0;
            default -> (_, _) -> 0;
        };
    }

    /// The place of a double's bits in IEEE's total order.
    public static long rankOfBits(long bits) {
        return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }

    private static int compareBytes(Slots left, int leftRow, Slots right, int rightRow) {
        long leftStart = left.start(leftRow);
        long leftEnd = left.start(leftRow + 1);
        long rightStart = right.start(rightRow);
        long rightEnd = right.start(rightRow + 1);
        long at = MemorySegment.mismatch(left.data(), leftStart, leftEnd, right.data(), rightStart, rightEnd);
        if (at < 0 || leftStart + at == leftEnd || rightStart + at == rightEnd) {
            return Long.compare(leftEnd - leftStart, rightEnd - rightStart);
        }
        return Byte.compareUnsigned(
                left.data().get(ValueLayout.JAVA_BYTE, leftStart + at),
                right.data().get(ValueLayout.JAVA_BYTE, rightStart + at));
    }

    public static int compare(double left, double right) {
        return Double.compare(left + 0.0, right + 0.0);
    }

    /// Orders single values of a type, null first.
    public static Comparator<Object> of(Field type) {
        return Comparator.nullsFirst(present(type));
    }

    private static Comparator<Object> present(Field type) {
        return switch (Kind.of(type)) {
            case NULL -> (_, _) -> 0;
            case BOOLEAN -> Comparator.comparing(value -> (Boolean) value);
            case REAL -> (left, right) -> compare((Double) left, (Double) right);
            case DECIMAL -> Comparator.comparing(value -> (BigDecimal) value);
            case TEXT -> (left, right) -> Utf8.compare((String) left, (String) right);
            case BINARY ->
                Comparator.comparing(value -> (ByteString) value, ByteString.unsignedLexicographicalComparator());
            case LIST, STRUCT -> {
                List<Comparator<Object>> parts =
                        type.getChildren().stream().map(Ordering::of).toList();
                yield (left, right) -> compare((List<?>) left, (List<?>) right, parts);
            }
            default -> {
                long flip = Types.isUnsignedLong(type) ? Long.MIN_VALUE : 0;
                yield Comparator.comparingLong(value -> (Long) value ^ flip);
            }
        };
    }

    private static int compare(List<?> left, List<?> right, List<Comparator<Object>> parts) {
        for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
            int order = parts.get(i % parts.size()).compare(left.get(i), right.get(i));
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(left.size(), right.size());
    }
}
