package io.monodon.lance.expr.functions;

import io.monodon.arrow.Utf8;
import io.monodon.arrow.value.Types;
import io.monodon.arrow.value.Values;
import io.monodon.lance.expr.eval.Expr;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.apache.arrow.vector.types.pojo.Field;

/// Functions of one string that work on bytes when a batch is all ASCII, as most are.
final class AsciiText {
    private static final long EACH_BYTE = 0x0101010101010101L;

    private AsciiText() {}

    static Expr call(
            String name,
            Expr argument,
            Field type,
            Function<String, Object> any,
            Function<Values.Bytes, Values> ascii) {
        Expr text = Functions.conform(argument, Types.TEXT);
        return new Expr.Call(name, List.of(text), type, input -> {
            var texts = (Values.Bytes) input.values(text);
            if (Utf8.isAscii(MemorySegment.ofArray(texts.data()))) {
                return ascii.apply(texts);
            }
            BitSet nulls = input.nullsOf(texts);
            return input.collect(type, row -> nulls.get(row) ? null : any.apply((String) texts.at(row)));
        });
    }

    static Values lower(Values.Bytes texts) {
        return flipCase(texts, 'A');
    }

    static Values upper(Values.Bytes texts) {
        return flipCase(texts, 'a');
    }

    /// Changes the case of the 26 letters from `first` on, eight bytes at a time. No sum carries into the next byte,
    /// so its top bit tells whether the byte has reached the first letter, or passed the last.
    private static Values flipCase(Values.Bytes texts, int first) {
        byte[] data = Arrays.copyOf(texts.data(), Math.ceilDiv(texts.data().length, Long.BYTES) * Long.BYTES);
        ByteBuffer words = ByteBuffer.wrap(data).order(ByteOrder.nativeOrder());
        for (int at = 0; at < data.length; at += Long.BYTES) {
            long word = words.getLong(at);
            long letters = (word + EACH_BYTE * (0x80 - first)) & ~(word + EACH_BYTE * (0x80 - first - 26));
            words.putLong(at, word ^ ((letters >>> 2) & (EACH_BYTE * 0x20)));
        }
        return new Values.Bytes(data, texts.starts(), texts.ends(), true, texts.nulls());
    }

    static Values lengths(Values.Bytes texts) {
        var lengths = new long[texts.ends().length];
        Arrays.setAll(lengths, row -> texts.ends()[row] - texts.starts()[row]);
        return new Values.Longs(lengths, texts.nulls());
    }
}
