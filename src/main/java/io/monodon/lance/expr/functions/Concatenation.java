package io.monodon.lance.expr.functions;

import io.monodon.arrow.value.Boxing;
import io.monodon.arrow.value.Values;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Input;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;

/// Joins strings as the bytes that they are.
final class Concatenation {
    private Concatenation() {}

    /// @param strict whether a null argument makes the result null, or else counts as empty
    static Expr call(String name, List<Expr> texts, Field type, boolean strict) {
        return new Expr.Call(name, texts, type, input -> {
            Values[] values = texts.stream().map(input::values).toArray(Values[]::new);
            Values.Bytes[] parts = Stream.of(values)
                    .filter(part -> part.nulls().nextClearBit(0) < input.count())
                    .map(Values.Bytes.class::cast)
                    .toArray(Values.Bytes[]::new);
            return join(parts, strict ? input.nullsOf(values) : input.nullsOf(), input);
        });
    }

    private static Values join(Values.Bytes[] parts, BitSet nulls, Input input) {
        int count = input.count();
        var starts = new int[count];
        var ends = new int[count];
        long size = 0;
        for (int row = nulls.nextClearBit(0); row < count; row = nulls.nextClearBit(row + 1)) {
            starts[row] = (int) size;
            ends[row] = starts[row];
            for (Values.Bytes part : parts) {
                size += part.nulls().get(row) ? 0 : part.ends()[row] - part.starts()[row];
            }
            Boxing.checkSize(size);
            input.scratch().checkValue(size - starts[row]);
            input.scratch().checkRoom(size);
        }
        var data = new byte[(int) size];
        for (Values.Bytes part : parts) {
            BitSet absent = Input.union(nulls, part.nulls());
            for (int row = absent.nextClearBit(0); row < count; row = absent.nextClearBit(row + 1)) {
                int length = part.ends()[row] - part.starts()[row];
                System.arraycopy(part.data(), part.starts()[row], data, ends[row], length);
                ends[row] += length;
            }
        }
        return new Values.Bytes(data, starts, ends, true, nulls);
    }
}
