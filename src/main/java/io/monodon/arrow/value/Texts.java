package io.monodon.arrow.value;

import io.monodon.arrow.TimeScale;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.Field;

/// Values as text, as a cast to a string gives them.
public final class Texts {
    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("HH:mm:ss");

    private Texts() {}

    public static Function<Object, String> of(Field type) {
        int bits = Types.bits(type);
        return switch (Kind.of(type)) {
            case INTEGER -> Types.isUnsigned(type) ? value -> Long.toUnsignedString((Long) value) : Object::toString;
            case REAL ->
                value -> bits == Double.SIZE
                        ? FloatText.of((Double) value)
                        : FloatText.ofFloat(((Double) value).floatValue());
            case DECIMAL -> value -> ((BigDecimal) value).toPlainString();
            case BINARY ->
                Types.isJson(type)
                        ? value -> Jsonb.of(Boxing.bytes(value)).toString()
                        : value -> HexFormat.of().formatHex(Boxing.bytes(value));
            case DATE, TIME, TIMESTAMP -> time(type);
            case DURATION ->
                value -> Duration.ofNanos(Types.nanosPerUnit(type))
                        .multipliedBy((Long) value)
                        .toString();
            case LIST -> {
                Function<Object, String> item = of(Types.item(type));
                yield value -> ((List<?>) value)
                        .stream()
                                .map(each -> each == null ? "" : item.apply(each))
                                .collect(Collectors.joining(", ", "[", "]"));
            }
            case STRUCT -> struct(type.getChildren());
            case NULL, BOOLEAN, TEXT -> Object::toString;
        };
    }

    /// A value for a message.
    public static String quote(Field type, Object value) {
        return "'%.80s'".formatted(orPlain(type).apply(value));
    }

    /// As [#of], but a value that has no text, such as a timestamp beyond the calendar, shows as it is stored.
    public static Function<Object, String> orPlain(Field type) {
        Function<Object, String> text = of(type);
        return value -> {
            try {
                return text.apply(value);
            } catch (ArithmeticException | DateTimeException | IllegalArgumentException _) {
                return value.toString();
            }
        };
    }

    private static Function<Object, String> struct(List<Field> members) {
        List<Function<Object, String>> texts = members.stream().map(Texts::of).toList();
        return value -> {
            var text = new StringJoiner(", ", "{", "}");
            for (int i = 0; i < members.size(); i++) {
                Object member = ((List<?>) value).get(i);
                text.add(members.get(i).getName() + ": "
                        + (member == null ? "" : texts.get(i).apply(member)));
            }
            return text.toString();
        };
    }

    private static Function<Object, String> time(Field type) {
        WallClock calendar = WallClock.of(type);
        return value -> {
            ZonedDateTime time = calendar.at((Long) value);
            if (calendar.nanosPerUnit() == TimeScale.NANOS_PER_DAY) {
                return time.toLocalDate().toString();
            }
            String clock = CLOCK.format(time) + fraction(time.getNano());
            return Kind.of(type) == Kind.TIME
                    ? clock
                    : time.toLocalDate() + "T" + clock + (calendar.zoned() ? time.getOffset() : "");
        };
    }

    /// A point and 3, 6 or 9 digits, or nothing for a whole second.
    public static String fraction(int nanos) {
        int digits = nanos % 1_000_000 == 0 ? 3 : nanos % 1_000 == 0 ? 6 : 9;
        return nanos == 0 ? "" : "." + Integer.toString(1_000_000_000 + nanos).substring(1, 1 + digits);
    }
}
