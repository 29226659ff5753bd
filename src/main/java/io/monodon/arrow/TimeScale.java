package io.monodon.arrow;

import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/// The units of Arrow's dates, times and durations.
public final class TimeScale {
    public static final long NANOS_PER_DAY = 86_400_000_000_000L;

    private TimeScale() {}

    /// The nanoseconds in one step of a temporal type, or 0 for any other type.
    public static long nanosPerUnit(ArrowType type) {
        return switch (type) {
            case ArrowType.Date date -> date.getUnit() == DateUnit.DAY ? NANOS_PER_DAY : 1_000_000;
            case ArrowType.Timestamp timestamp -> nanos(timestamp.getUnit());
            case ArrowType.Time time -> nanos(time.getUnit());
            case ArrowType.Duration duration -> nanos(duration.getUnit());
            default -> 0;
        };
    }

    /// A count in another unit, rounded towards zero. Throws [ArithmeticException] if it overflows.
    public static long rescale(long count, long fromNanos, long toNanos) {
        return fromNanos >= toNanos ? Math.multiplyExact(count, fromNanos / toNanos) : count / (toNanos / fromNanos);
    }

    private static long nanos(org.apache.arrow.vector.types.TimeUnit unit) {
        return switch (unit) {
            case SECOND -> 1_000_000_000;
            case MILLISECOND -> 1_000_000;
            case MICROSECOND -> 1_000;
            case NANOSECOND -> 1;
        };
    }
}
