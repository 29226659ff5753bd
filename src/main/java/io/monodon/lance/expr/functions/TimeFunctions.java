package io.monodon.lance.expr.functions;

import io.monodon.arrow.value.Kind;
import io.monodon.arrow.value.Types;
import io.monodon.arrow.value.WallClock;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.expr.eval.Expr;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import org.apache.arrow.vector.types.pojo.Field;

/// Functions of dates and timestamps. The parts of a timestamp are those of its own time zone.
final class TimeFunctions {
    private static final long SECOND = 1_000_000_000;
    private static final Field NANOS = Types.timestamp(1, null);

    private TimeFunctions() {}

    static void define(Functions table) {
        table.define(
                "now|current_timestamp",
                0,
                0,
                _ -> new Expr.Constant(WallClock.of(NANOS).count(ZonedDateTime.now(ZoneOffset.UTC)), NANOS));
        table.define(
                "current_date|today",
                0,
                0,
                _ -> new Expr.Constant(LocalDate.now(ZoneOffset.UTC).toEpochDay(), Types.DATE));
        table.binary("date_part|datepart", TimeFunctions::part);
        table.binary("date_trunc|datetrunc", TimeFunctions::truncate);
        table.unary("to_timestamp", value -> timestamp(value, SECOND, 1));
        table.unary("to_timestamp_seconds|from_unixtime", value -> timestamp(value, SECOND, SECOND));
        table.unary("to_timestamp_millis", value -> timestamp(value, 1_000_000, 1_000_000));
        table.unary("to_timestamp_micros", value -> timestamp(value, 1_000, 1_000));
        table.unary("to_timestamp_nanos", value -> timestamp(value, 1, 1));
        table.unary("to_unixtime", value -> Casts.cast(timestamp(value, SECOND, SECOND), Types.BIGINT, false));
        table.unary("to_date", value -> Casts.cast(value, Types.DATE, false));
        table.define(
                "make_date",
                Types.DATE,
                List.of(Types.INT, Types.INT, Types.INT),
                row -> Math.toIntExact(LocalDate.of((int) row.integer(0), (int) row.integer(1), (int) row.integer(2))
                        .toEpochDay()));
        table.binary("to_char|date_format", (value, pattern) -> {
            Expr time = time(value);
            WallClock calendar = WallClock.of(time.type());
            Function<ZonedDateTime, String> format = TimeFormat.compile(Functions.constantText(pattern));
            return RowCalls.of("to_char", List.of(time), Types.TEXT, row -> format.apply(calendar.at(row.integer(0))));
        });
    }

    static boolean makesTimestamp(String function) {
        return function.startsWith("to_timestamp") || function.equals("from_unixtime");
    }

    private static Expr time(Expr argument) {
        Kind kind = Kind.of(argument.type());
        if (kind == Kind.TEXT || kind == Kind.NULL) {
            return Casts.cast(argument, NANOS, false);
        }
        if (!kind.isInstant() && kind != Kind.TIME) {
            throw Functions.wrongType(argument, "a date or a time");
        }
        return argument;
    }

    /// A number counts units of `numberUnit` nanoseconds.
    private static Expr timestamp(Expr value, long numberUnit, long unit) {
        Field type = Types.timestamp(unit, null);
        return switch (Kind.of(value.type())) {
            case INTEGER -> Casts.cast(Casts.cast(value, Types.timestamp(numberUnit, null), false), type, false);
            case REAL, DECIMAL -> {
                var scale = new Expr.Constant((double) numberUnit / unit, Types.DOUBLE);
                yield Casts.cast(Functions.bind("*", List.of(value, scale)), type, false);
            }
            default -> Casts.cast(value, type, false);
        };
    }

    private static String unitName(Expr argument) {
        String name = Functions.constantText(argument).toLowerCase(Locale.ROOT);
        return name.endsWith("s") ? name.substring(0, name.length() - 1) : name;
    }

    private static MonodonException unknownUnit(String name) {
        return ErrorCode.INVALID_INPUT.error("The part of a date '" + name + "' is unknown");
    }

    private static Expr part(Expr unitText, Expr argument) {
        String name = unitName(unitText);
        if (name.equals("epoch")) {
            Expr value = Kind.of(argument.type()) == Kind.DURATION ? argument : time(argument);
            long unit = Types.nanosPerUnit(value.type());
            return RowCalls.of(
                    "date_part",
                    List.of(value),
                    Arithmetic.like(Types.DOUBLE, List.of(value)),
                    row -> unit >= SECOND
                            ? (double) row.integer(0) * unit / SECOND
                            : row.integer(0) / ((double) SECOND / unit));
        }
        ToIntFunction<ZonedDateTime> part = switch (name) {
            case "year" -> ZonedDateTime::getYear;
            case "isoyear" -> time -> time.get(IsoFields.WEEK_BASED_YEAR);
            case "quarter" -> time -> time.get(IsoFields.QUARTER_OF_YEAR);
            case "month" -> ZonedDateTime::getMonthValue;
            case "week" -> time -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
            case "day" -> ZonedDateTime::getDayOfMonth;
            case "doy" -> ZonedDateTime::getDayOfYear;
            case "dow" -> time -> time.getDayOfWeek().getValue() % 7;
            case "isodow" -> time -> time.getDayOfWeek().getValue();
            case "hour" -> ZonedDateTime::getHour;
            case "minute" -> ZonedDateTime::getMinute;
            case "second" -> ZonedDateTime::getSecond;
            case "millisecond" -> time -> time.getSecond() * 1_000 + time.getNano() / 1_000_000;
            case "microsecond" -> time -> time.getSecond() * 1_000_000 + time.getNano() / 1_000;
            default -> throw unknownUnit(name);
        };
        List<Expr> time = List.of(time(argument));
        WallClock calendar = WallClock.of(time.getFirst().type());
        return RowCalls.of(
                "date_part",
                time,
                Arithmetic.like(Types.INT, time),
                row -> part.applyAsInt(calendar.at(row.integer(0))));
    }

    private static Expr truncate(Expr unitText, Expr argument) {
        String name = unitName(unitText);
        UnaryOperator<ZonedDateTime> truncate = switch (name) {
            case "year" -> time -> time.withDayOfYear(1).truncatedTo(ChronoUnit.DAYS);
            case "quarter" -> time -> time.with(IsoFields.DAY_OF_QUARTER, 1).truncatedTo(ChronoUnit.DAYS);
            case "month" -> time -> time.withDayOfMonth(1).truncatedTo(ChronoUnit.DAYS);
            case "week" -> time -> time.with(DayOfWeek.MONDAY).truncatedTo(ChronoUnit.DAYS);
            case "day" -> time -> time.truncatedTo(ChronoUnit.DAYS);
            case "hour" -> time -> time.truncatedTo(ChronoUnit.HOURS);
            case "minute" -> time -> time.truncatedTo(ChronoUnit.MINUTES);
            case "second" -> time -> time.truncatedTo(ChronoUnit.SECONDS);
            case "millisecond" -> time -> time.truncatedTo(ChronoUnit.MILLIS);
            case "microsecond" -> time -> time.truncatedTo(ChronoUnit.MICROS);
            default -> throw unknownUnit(name);
        };
        Expr given = time(argument);
        List<Expr> time = List.of(Kind.of(given.type()) == Kind.DATE ? Casts.cast(given, NANOS, false) : given);
        Field type = time.getFirst().type();
        WallClock calendar = WallClock.of(type);
        return RowCalls.of(
                "date_trunc",
                time,
                Arithmetic.like(type, time),
                row -> calendar.count(truncate.apply(calendar.at(row.integer(0)))));
    }
}
