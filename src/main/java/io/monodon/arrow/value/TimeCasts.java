package io.monodon.arrow.value;

import io.monodon.arrow.TimeScale;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.function.UnaryOperator;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Casts to dates, times, timestamps and durations.
final class TimeCasts {
    private TimeCasts() {}

    static @Nullable UnaryOperator<Object> between(Field from, Field to) {
        Kind source = Kind.of(from);
        Kind target = Kind.of(to);
        if (source.isNumber()) {
            return NumberCasts.between(from, Types.integer(Types.bits(to), true));
        }
        WallClock calendar = WallClock.of(to);
        long unit = calendar.nanosPerUnit();
        if (source == Kind.TEXT) {
            return switch (target) {
                case TIME -> value -> LocalTime.parse((String) value).toNanoOfDay() / unit;
                case DATE -> value -> date(calendar.parse((String) value), to);
                case TIMESTAMP -> value -> calendar.count(calendar.parse((String) value));
                default -> null;
            };
        }
        if (!source.isTemporal()) {
            return null;
        }
        WallClock old = WallClock.of(from);
        if (source.isInstant() && target == Kind.DATE) {
            return value -> date(old.at((Long) value), to);
        }
        if (source == Kind.TIMESTAMP && target == Kind.TIME) {
            return value -> old.at((Long) value).toLocalTime().toNanoOfDay() / unit;
        }
        if (source != target && !(source.isInstant() && target.isInstant())) {
            return null;
        }
        // A time without a zone keeps its wall-clock reading when it gains one.
        var unzoned = new WallClock(unit, ZoneOffset.UTC, false);
        boolean gainsZone = calendar.zoned() && !old.zoned();
        return value -> {
            long count = TimeScale.rescale((Long) value, old.nanosPerUnit(), unit);
            return gainsZone ? calendar.count(unzoned.at(count).toLocalDateTime()) : count;
        };
    }

    private static long date(ZonedDateTime time, Field type) {
        long days = time.toLocalDate().toEpochDay();
        Conversions.require(days == (int) days);
        return TimeScale.rescale(days, TimeScale.NANOS_PER_DAY, Types.nanosPerUnit(type));
    }
}
