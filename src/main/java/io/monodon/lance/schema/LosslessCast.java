package io.monodon.lance.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.arrow.Bits;
import io.monodon.arrow.Fields;
import io.monodon.arrow.Filler;
import io.monodon.arrow.Layout;
import io.monodon.arrow.Slots;
import io.monodon.arrow.TimeScale;
import io.monodon.arrow.Utf8;
import io.monodon.arrow.Vectors;
import io.monodon.arrow.value.Conversions;
import io.monodon.arrow.value.FloatText;
import io.monodon.arrow.value.Kind;
import io.monodon.arrow.value.Types;
import io.monodon.arrow.value.WallClock;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.function.BiConsumer;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Changes the type of uploaded values, and refuses one that the new type cannot hold. Only floats round.
public record LosslessCast(Field to, String path) {
    private static final double EXACT_DOUBLES = 0x1p53;

    /// Writes one value. [ArithmeticException] means that it does not fit.
    private interface Writer {
        void write(Slots source, int row, Filler filler, MemorySegment values);
    }

    public static BiConsumer<FieldVector, Slots> between(Field from, Field to, String path) {
        var cast = new LosslessCast(to, path);
        ArrowType source = from.getType();
        if (isBytes(source) && isBytes(to.getType())) {
            return cast::bytes;
        }
        if (source instanceof ArrowType.Int && isText(to.getType())) {
            return LosslessCast::digits;
        }
        Writer writer = switch (Kind.of(source)) {
            case TEXT -> Kind.of(to).isInstant() ? parsedTime(WallClock.of(to)) : number(source, to.getType());
            case BOOLEAN, INTEGER, REAL, DECIMAL -> number(source, to.getType());
            default -> temporal(source, to.getType());
        };
        if (writer == null) {
            throw impossible(from, to, path);
        }
        return (target, values) -> cast.fixed(target, values, writer);
    }

    static MonodonException impossible(Field from, Field to, String path) {
        return ErrorCode.INVALID_INPUT.error("Column '%s' has type %s, and data of type %s cannot be cast to it"
                .formatted(path, Fields.describe(to), Fields.describe(from)));
    }

    static boolean isText(ArrowType type) {
        return Kind.of(type) == Kind.TEXT;
    }

    private static boolean isBytes(ArrowType type) {
        return Layout.of(type) == Layout.BYTES || type instanceof ArrowType.FixedSizeBinary;
    }

    private static @Nullable Writer number(ArrowType from, ArrowType to) {
        return switch (to) {
            case ArrowType.FloatingPoint _ -> real(from, Layout.width(to));
            case ArrowType.Int integer ->
                (source, row, filler, values) -> filler.putInteger(values, row, integer(source, row, integer));
            case ArrowType.Decimal decimal ->
                (source, row, filler, values) -> {
                    BigDecimal value = exact(source, row).setScale(decimal.getScale(), RoundingMode.UNNECESSARY);
                    Conversions.require(value.precision() <= decimal.getPrecision());
                    filler.putDecimal(values, row, value.unscaledValue());
                };
            case ArrowType.Timestamp _, ArrowType.Date _, ArrowType.Time _, ArrowType.Duration _ ->
                from instanceof ArrowType.Int ? number(from, new ArrowType.Int(8 * Layout.width(to), true)) : null;
            default -> null;
        };
    }

    private static Writer real(ArrowType from, int width) {
        double largest = width == 2 ? 65_520 : width == 4 ? 0x1.ffffffp127 : Double.POSITIVE_INFINITY;
        boolean real = from instanceof ArrowType.FloatingPoint;
        return (source, row, filler, values) -> {
            double value = real ? source.real(row) : exact(source, row).doubleValue();
            Conversions.require(Math.abs(value) < largest || (real && !Double.isFinite(value)));
            if (from instanceof ArrowType.Int) {
                Conversions.require(Types.round(value, Byte.SIZE * width) == value
                        && (Math.abs(value) < EXACT_DOUBLES
                                || new BigDecimal(value).compareTo(exact(source, row)) == 0));
            }
            filler.putReal(values, row, value);
        };
    }

    private static long integer(Slots source, int row, ArrowType.Int to) {
        int bits = to.getBitWidth() - (to.getIsSigned() ? 1 : 0);
        if (source.type() instanceof ArrowType.Int from && (from.getIsSigned() || source.integer(row) >= 0)) {
            long value = source.integer(row);
            Conversions.require(Long.SIZE - Long.numberOfLeadingZeros(value < 0 ? ~value : value) <= bits);
            Conversions.require(to.getIsSigned() || value >= 0);
            return value;
        }
        BigInteger value = exact(source, row).toBigIntegerExact();
        Conversions.require(value.bitLength() <= bits && (to.getIsSigned() || value.signum() >= 0));
        return value.longValue();
    }

    private static BigDecimal exact(Slots source, int row) {
        return switch (source.type()) {
            case ArrowType.Bool _ -> Bits.get(source.data(), row) ? BigDecimal.ONE : BigDecimal.ZERO;
            case ArrowType.Int integer ->
                integer.getIsSigned() || source.integer(row) >= 0
                        ? BigDecimal.valueOf(source.integer(row))
                        : new BigDecimal(Long.toUnsignedString(source.integer(row)));
            case ArrowType.Decimal _ -> source.decimal(row);
            case ArrowType.Utf8 _, ArrowType.LargeUtf8 _ -> {
                Conversions.require(FloatText.isNumber(source.text(row)));
                yield new BigDecimal(source.text(row));
            }
            default -> {
                double value = source.real(row);
                Conversions.require(Double.isFinite(value));
                yield Math.abs(value) < EXACT_DOUBLES ? BigDecimal.valueOf(value) : new BigDecimal(value);
            }
        };
    }

    private static @Nullable Writer temporal(ArrowType from, ArrowType to) {
        long fromUnit = TimeScale.nanosPerUnit(from);
        long toUnit = TimeScale.nanosPerUnit(to);
        if (fromUnit == 0
                || !(from.getTypeID() == to.getTypeID()
                        || (Kind.of(from).isInstant() && Kind.of(to).isInstant()))) {
            return null;
        }
        return (source, row, filler, values) -> {
            long value = source.integer(row);
            Conversions.require(fromUnit >= toUnit || value % (toUnit / fromUnit) == 0);
            value = TimeScale.rescale(value, fromUnit, toUnit);
            filler.putInteger(values, row, Layout.width(to) == Integer.BYTES ? Math.toIntExact(value) : value);
        };
    }

    private static Writer parsedTime(WallClock clock) {
        return (source, row, filler, values) -> {
            ZonedDateTime time = clock.parse(source.text(row));
            long count = clock.count(time);
            Conversions.require(clock.at(count).equals(time));
            filler.putInteger(values, row, count);
        };
    }

    private void fixed(FieldVector target, Slots source, Writer writer) {
        int count = source.count();
        int row = 0;
        try (var filler = new Filler(target, count)) {
            filler.share(source.vector().getValidityBuffer());
            MemorySegment values = filler.values().fill((byte) 0);
            for (; row < count; row++) {
                for (int end = source.nextNull(row, count); row < end; row++) {
                    writer.write(source, row, filler, values);
                }
            }
            filler.finish();
        } catch (ArithmeticException | DateTimeException _) {
            throw lossy("the value %.80s".formatted(source.vector().getObject(row)));
        }
    }

    private void bytes(FieldVector target, Slots source) {
        if (to.getType() instanceof ArrowType.FixedSizeBinary binary) {
            fixed(target, source, (_, row, _, values) -> {
                if (source.bytes(row).byteSize() != binary.getByteWidth()) {
                    throw lossy("a value of " + source.bytes(row).byteSize() + " bytes");
                }
                values.asSlice((long) row * binary.getByteWidth()).copyFrom(source.bytes(row));
            });
            return;
        }
        boolean check = isText(to.getType()) && !isText(source.type());
        try (var filler = new Filler(target, source.count())) {
            filler.share(source.vector().getValidityBuffer());
            MemorySegment offsets = filler.offsets();
            filler.putInteger(offsets, 0, source.start(0));
            for (int row = 0; row < source.count(); row++) {
                if (check && !source.isNull(row) && !Utf8.isValid(source.bytes(row))) {
                    throw lossy("bytes that are not UTF-8");
                }
                filler.putEnd(offsets, row, source.start(row + 1));
            }
            filler.share(source.vector().getDataBuffer());
            filler.finish();
        }
    }

    private static void digits(FieldVector target, Slots source) {
        var values = new ArrayList<byte @Nullable []>();
        for (int row = 0; row < source.count(); row++) {
            values.add(source.isNull(row) ? null : exact(source, row).toString().getBytes(UTF_8));
        }
        Vectors.fillBytes(target, values);
    }

    private MonodonException lossy(String what) {
        return ErrorCode.INVALID_INPUT.error(
                "Column '%s' has type %s, which cannot hold %s".formatted(path, Fields.describe(to), what));
    }
}
