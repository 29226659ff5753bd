package io.monodon.arrow.value;

import com.google.protobuf.Struct;
import io.monodon.arrow.Utf8;
import java.security.Timestamp;
import java.time.Duration;
import java.util.Date;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/// The families of types, within which values are held and compared alike.
public enum Kind {
    NULL,
    BOOLEAN,
    INTEGER,
    REAL,
    DECIMAL,
    TEXT,
    BINARY,
    DATE,
    TIMESTAMP,
    TIME,
    DURATION,
    /// Lists of any layout, and maps.
    LIST,
    STRUCT;

    public static Kind of(Field type) {
        return of(type.getType());
    }

    public static Kind of(ArrowType type) {
        return switch (type.getTypeID()) {
            case Null -> NULL;
            case Bool -> BOOLEAN;
            case Int -> INTEGER;
            case FloatingPoint -> REAL;
            case Decimal -> DECIMAL;
            case Utf8, LargeUtf8 -> TEXT;
            case Date -> DATE;
            case Timestamp -> TIMESTAMP;
            case Time -> TIME;
            case Duration -> DURATION;
            case List, LargeList, FixedSizeList, Map -> LIST;
            case Struct -> STRUCT;
            default -> BINARY;
        };
    }

    public boolean isNumber() {
        return this == INTEGER || this == REAL || this == DECIMAL;
    }

    public boolean isInstant() {
        return this == DATE || this == TIMESTAMP;
    }

    public boolean isTemporal() {
        return isInstant() || this == TIME || this == DURATION;
    }

    public boolean isLong() {
        return this == INTEGER || isTemporal();
    }
}
