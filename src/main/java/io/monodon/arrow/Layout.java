package io.monodon.arrow;

import com.google.protobuf.Struct;
import io.monodon.base.ErrorCode;
import java.security.Timestamp;
import java.time.Duration;
import java.util.Date;
import java.util.List;
import java.util.Map;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;

/// How an Arrow type lies in buffers, which is all that copying and checking need to know of it.
public enum Layout {
    /// No buffers: every value is null.
    NULL,
    BITS,
    FIXED,
    /// Offsets into a buffer of bytes.
    BYTES,
    /// Offsets into one child. A map is a list of structs.
    LIST,
    FIXED_LIST,
    STRUCT;

    public static Layout of(ArrowType type) {
        return switch (type.getTypeID()) {
            case Null -> NULL;
            case Bool -> BITS;
            case Int, FloatingPoint, Decimal, Date, Time, Timestamp, Duration, FixedSizeBinary -> FIXED;
            case Utf8, LargeUtf8, Binary, LargeBinary -> BYTES;
            case List, LargeList, Map -> LIST;
            case FixedSizeList -> FIXED_LIST;
            case Struct -> STRUCT;
            default -> throw ErrorCode.INVALID_INPUT.error("Lance cannot store the Arrow type " + type);
        };
    }

    /// The bytes of a fixed-width value or of an offset, or the items of a fixed-size list. Otherwise 0.
    public static int width(ArrowType type) {
        return switch (type) {
            case ArrowType.Int integer -> integer.getBitWidth() / 8;
            case ArrowType.FloatingPoint real ->
                switch (real.getPrecision()) {
                    case HALF -> 2;
                    case SINGLE -> 4;
                    case DOUBLE -> 8;
                };
            case ArrowType.Decimal decimal -> decimal.getBitWidth() / 8;
            case ArrowType.Date date -> date.getUnit() == DateUnit.DAY ? 4 : 8;
            case ArrowType.Time time -> time.getBitWidth() / 8;
            case ArrowType.FixedSizeBinary binary -> binary.getByteWidth();
            case ArrowType.FixedSizeList list -> list.getListSize();
            case ArrowType.Utf8 _, ArrowType.Binary _, ArrowType.List _, ArrowType.Map _ -> 4;
            case ArrowType.Timestamp _, ArrowType.Duration _ -> 8;
            case ArrowType.LargeUtf8 _, ArrowType.LargeBinary _, ArrowType.LargeList _ -> 8;
            default -> 0;
        };
    }
}
