package io.monodon.arrow.value;

import io.monodon.base.ErrorCode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.arrow.vector.types.pojo.Field;

/// Converts between the counts of a date, time or timestamp type and wall-clock times. A type without a time zone
/// counts in UTC.
public record WallClock(long nanosPerUnit, ZoneId zone, boolean zoned) {
    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final Pattern TIMESTAMP = Pattern.compile(
            "(\\d{4})-(\\d\\d?)-(\\d\\d?)(?:[Tt ](\\d\\d:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?)\\d* ?(\\S{1,60})?)?");

    public static WallClock of(Field type) {
        String zone = Types.zone(type);
        try {
            return new WallClock(
                    Types.nanosPerUnit(type), zone == null ? ZoneOffset.UTC : ZoneId.of(zone), zone != null);
        } catch (DateTimeException e) {
            throw ErrorCode.INVALID_INPUT.error("The time zone '" + zone + "' is unknown", e);
        }
    }

    public ZonedDateTime at(long count) {
        if (nanosPerUnit >= NANOS_PER_SECOND) {
            return Instant.ofEpochSecond(Math.multiplyExact(count, nanosPerUnit / NANOS_PER_SECOND))
                    .atZone(zone);
        }
        long perSecond = NANOS_PER_SECOND / nanosPerUnit;
        return Instant.ofEpochSecond(Math.floorDiv(count, perSecond), Math.floorMod(count, perSecond) * nanosPerUnit)
                .atZone(zone);
    }

    public long count(ZonedDateTime time) {
        long seconds = time.toEpochSecond();
        if (nanosPerUnit >= NANOS_PER_SECOND) {
            return Math.floorDiv(seconds, nanosPerUnit / NANOS_PER_SECOND);
        }
        return Math.addExact(
                Math.multiplyExact(seconds, NANOS_PER_SECOND / nanosPerUnit), time.getNano() / nanosPerUnit);
    }

    public long count(LocalDateTime wallClock) {
        return count(wallClock.atZone(zone));
    }

    /// Whether a text names an instant, by an offset or a zone.
    public static boolean hasZone(String text) {
        Matcher parts = TIMESTAMP.matcher(text);
        return parts.matches() && parts.group(5) != null;
    }

    /// A date with an optional time and zone. Without a zone it is a wall-clock time in this one.
    public ZonedDateTime parse(String text) {
        Matcher parts = TIMESTAMP.matcher(text);
        if (!parts.matches()) {
            throw new DateTimeException("the text is not a date");
        }
        LocalDate date = LocalDate.of(
                Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)), Integer.parseInt(parts.group(3)));
        LocalTime time = parts.group(4) == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group(4));
        String named = parts.group(5);
        return date.atTime(time)
                .atZone(named == null ? zone : named.equals("z") ? ZoneOffset.UTC : ZoneId.of(named))
                .withZoneSameInstant(zone);
    }
}
