package io.monodon.lance.expr.functions;

import io.monodon.arrow.Fields;
import io.monodon.arrow.value.Conversions;
import io.monodon.arrow.value.Kind;
import io.monodon.arrow.value.NumberCasts;
import io.monodon.arrow.value.Texts;
import io.monodon.arrow.value.Types;
import io.monodon.arrow.value.Values;
import io.monodon.base.ErrorCode;
import io.monodon.lance.expr.eval.Expr;
import java.time.DateTimeException;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// `CAST` and `TRY_CAST`.
public final class Casts {
    private Casts() {}

    public static Expr cast(Expr value, Field to, boolean lenient) {
        Field from = value instanceof Expr.Constant constant ? constant.valueType() : value.type();
        if (Types.same(from, to)) {
            return value;
        }
        if ((Kind.of(to) == Kind.TEXT || Kind.of(to) == Kind.BINARY) && BlobValues.isBlob(value)) {
            return cast(BlobValues.bytes(value, lenient), to, lenient);
        }
        UnaryOperator<Object> conversion = Conversions.between(from, to);
        Function<Object, @Nullable Object> convert = item -> {
            try {
                return conversion.apply(item);
            } catch (ArithmeticException | DateTimeException | IllegalArgumentException e) {
                if (lenient) {
                    return null;
                }
                String text = Texts.quote(from, item);
                String source = value instanceof Expr.Column column
                        ? " in column '" + String.join(".", column.path()) + "'"
                        : "";
                throw ErrorCode.INVALID_INPUT.error(
                        "The value %s%s cannot be cast to %s%s"
                                .formatted(
                                        text,
                                        source,
                                        Fields.describe(to),
                                        e instanceof NumberCasts.Overflow ? ", which it overflows" : ""),
                        e);
            }
        };
        if (value instanceof Expr.Constant(Object constant, Field _)) {
            return new Expr.Constant(constant == null ? null : convert.apply(constant), Types.plain(to));
        }
        Field type = Fields.withNullability(Types.plain(to), lenient || from.isNullable());
        return new Expr.Call("cast", List.of(value), type, input -> {
            Values values = input.values(value);
            Values widened = widen(values, from, to);
            if (widened != null) {
                return widened;
            }
            BitSet nulls = input.nullsOf(values);
            boolean json = Types.isJson(to);
            return input.collect(to, row -> {
                Object item = nulls.get(row) ? null : values.at(row);
                if (json) {
                    input.scratch().checkJson(item);
                }
                return item == null ? null : convert.apply(item);
            });
        });
    }

    /// The casts that comparisons and arithmetic add, which cannot fail, without boxing. Null for any other.
    private static @Nullable Values widen(Values values, Field from, Field to) {
        Kind source = Kind.of(from);
        Kind target = Kind.of(to);
        int bits = Types.bits(to);
        if (source == target && (source == Kind.TEXT || (source == Kind.REAL && bits > Types.bits(from)))) {
            return values;
        }
        if (source != Kind.INTEGER
                || Types.isUnsignedLong(from)
                || !(values instanceof Values.Longs(long[] longs, BitSet nulls))) {
            return null;
        }
        if (target == Kind.REAL) {
            var doubles = new double[longs.length];
            for (int row = 0; row < longs.length; row++) {
                doubles[row] = NumberCasts.toReal(longs[row], bits);
            }
            return new Values.Doubles(doubles, nulls);
        }
        return target == Kind.INTEGER && bits > Types.bits(from) && (Types.isUnsigned(from) || !Types.isUnsigned(to))
                ? values
                : null;
    }
}
