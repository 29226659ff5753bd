package io.monodon.arrow.value;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import java.util.BitSet;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/// An expression's results for one batch, on the heap. They are never changed once made.
public sealed interface Values {
    BitSet nulls();

    /// The value of a row that is not null.
    Object at(int row);

    default @Nullable Object get(int row) {
        return nulls().get(row) ? null : at(row);
    }

    /// Integers, dates and times.
    record Longs(long[] values, BitSet nulls) implements Values {
        @Override
        public Object at(int row) {
            return values[row];
        }
    }

    /// Floats, already rounded to their type.
    record Doubles(double[] values, BitSet nulls) implements Values {
        @Override
        public Object at(int row) {
            return values[row];
        }
    }

    /// Booleans. A null row is never true.
    public record Flags(BitSet truths, BitSet nulls) implements Values {
        /// Takes over `truths`, and clears its null rows.
        public static Flags of(BitSet truths, BitSet nulls) {
            truths.andNot(nulls);
            return new Flags(truths, nulls);
        }

        @Override
        public Object at(int row) {
            return truths.get(row);
        }
    }

    /// Strings as UTF-8, or binary values. The rows that are not null lie in order.
    record Bytes(byte[] data, int[] starts, int[] ends, boolean text, BitSet nulls) implements Values {
        @Override
        public Object at(int row) {
            int length = ends[row] - starts[row];
            return text ? new String(data, starts[row], length, UTF_8) : ByteString.copyFrom(data, starts[row], length);
        }

        public int longest() {
            int longest = 0;
            for (int row = 0; row < ends.length; row++) {
                longest = Math.max(longest, ends[row] - starts[row]);
            }
            return longest;
        }
    }

    /// Decimals, lists and structs.
    record Boxed(IntFunction<Object> values, BitSet nulls) implements Values {
        @Override
        public Object at(int row) {
            return values.apply(row);
        }
    }
}
