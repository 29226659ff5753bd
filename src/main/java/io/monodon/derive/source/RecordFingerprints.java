package io.monodon.derive.source;

import com.google.protobuf.ByteString;
import io.monodon.iceberg.FromIceberg;
import java.util.HexFormat;
import java.util.List;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/// Digests of rows as an export stores them, which are the same for a Lance row and for its copy in Iceberg.
public final class RecordFingerprints {
    private RecordFingerprints() {}

    public static long of(Types.StructType type, Record row) {
        return Fingerprints.of(text(FromIceberg.value(type, row)));
    }

    private static String text(@Nullable Object value) {
        return switch (value) {
            case List<?> items ->
                items.stream().map(RecordFingerprints::text).toList().toString();
            case ByteString bytes -> HexFormat.of().formatHex(bytes.toByteArray());
            case String text -> text.length() + ":" + text;
            case null, default -> String.valueOf(value);
        };
    }
}
