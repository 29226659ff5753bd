package io.monodon.lance.expr.eval;

import io.monodon.arrow.value.Boxing;
import io.monodon.arrow.value.Ordering;
import io.monodon.arrow.value.Types;
import io.monodon.arrow.value.Values;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import org.apache.arrow.vector.types.pojo.Field;

/// Evaluates a comparison, 64 rows to a word of the result.
final class ComparisonLoops {
    private ComparisonLoops() {}

    static Values evaluate(Expr.Comparison comparison, Input input) {
        Operator operator = comparison.operator();
        Field type = comparison.left().type();
        Values left = input.values(comparison.left());
        // A constant is written out for only one word, and each word reads it from its start.
        Object constant = comparison.right() instanceof Expr.Constant(Object value, Field _) ? value : null;
        boolean repeated = constant != null;
        Values right = repeated
                ? Boxing.repeat(comparison.right().type(), constant, Long.SIZE)
                : input.values(comparison.right());
        BitSet nulls = input.nullsOf(left, right);
        int count = input.count();
        var words = new long[Math.ceilDiv(count, Long.SIZE)];
        for (int word = 0; word < words.length; word++) {
            int from = word * Long.SIZE;
            int to = Math.min(count, from + Long.SIZE);
            int back = repeated ? from : 0;
            long holds = switch (left) {
                case Values.Longs longs ->
                    longs(
                            operator,
                            longs.values(),
                            ((Values.Longs) right).values(),
                            Types.isUnsignedLong(type),
                            from,
                            to,
                            back);
                case Values.Doubles doubles ->
                    doubles(operator, doubles.values(), ((Values.Doubles) right).values(), from, to, back);
                case Values.Bytes bytes -> bytes(operator, bytes, (Values.Bytes) right, from, to, back);
                default -> objects(operator, Ordering.of(type), left, right, nulls, from, to, back);
            };
            words[word] = holds & (-1L >>> (Long.SIZE - (to - from)));
        }
        return Values.Flags.of(BitSet.valueOf(words), nulls);
    }

    /// Takes each outcome from a sign bit, since a branch on random data is mispredicted half the time.
    private static long longs(
            Operator operator, long[] left, long[] right, boolean unsigned, int from, int to, int back) {
        long flip = unsigned ? Long.MIN_VALUE : 0;
        return switch (operator) {
            case EQUAL -> ~different(left, from, right, from - back, to - from);
            case NOT_EQUAL -> different(left, from, right, from - back, to - from);
            case LESS -> less(left, from, right, from - back, to - from, flip);
            case GREATER_OR_EQUAL -> ~less(left, from, right, from - back, to - from, flip);
            case GREATER -> less(right, from - back, left, from, to - from, flip);
            case LESS_OR_EQUAL -> ~less(right, from - back, left, from, to - from, flip);
        };
    }

    private static long different(long[] left, int leftStart, long[] right, int rightStart, int count) {
        long holds = 0;
        for (int i = count - 1; i >= 0; i--) {
            long gap = left[leftStart + i] - right[rightStart + i];
            holds = (holds << 1) | ((gap | -gap) >>> 63);
        }
        return holds;
    }

    private static long less(long[] left, int leftStart, long[] right, int rightStart, int count, long flip) {
        long holds = 0;
        for (int i = count - 1; i >= 0; i--) {
            long a = left[leftStart + i] ^ flip;
            long b = right[rightStart + i] ^ flip;
            long gap = a - b;
            holds = (holds << 1) | ((gap ^ ((a ^ b) & (gap ^ a))) >>> 63);
        }
        return holds;
    }

    private static long doubles(Operator operator, double[] left, double[] right, int from, int to, int back) {
        long holds = 0;
        for (int row = from; row < to; row++) {
            holds |= operator.holds(Ordering.compare(left[row], right[row - back])) << row;
        }
        return holds;
    }

    private static long bytes(Operator operator, Values.Bytes left, Values.Bytes right, int from, int to, int back) {
        boolean onlyEquality = operator == Operator.EQUAL || operator == Operator.NOT_EQUAL;
        long holds = 0;
        for (int row = from; row < to; row++) {
            int leftStart = left.starts()[row];
            int leftEnd = left.ends()[row];
            int rightStart = right.starts()[row - back];
            int rightEnd = right.ends()[row - back];
            int order = onlyEquality && leftEnd - leftStart != rightEnd - rightStart
                    ? 1
                    : Arrays.compareUnsigned(left.data(), leftStart, leftEnd, right.data(), rightStart, rightEnd);
            holds |= operator.holds(Integer.signum(order)) << row;
        }
        return holds;
    }

    private static long objects(
            Operator operator,
            Comparator<Object> order,
            Values left,
            Values right,
            BitSet nulls,
            int from,
            int to,
            int back) {
        long holds = 0;
        for (int row = nulls.nextClearBit(from); row < to; row = nulls.nextClearBit(row + 1)) {
            holds |= operator.holds(Integer.signum(order.compare(left.at(row), right.at(row - back)))) << row;
        }
        return holds;
    }
}
