package io.monodon.arrow.ipc;

import com.google.protobuf.ByteString;
import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Picks;
import io.monodon.arrow.RowKeys;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Encodes one dictionary column again on its way out. A stream gets a new dictionary with each batch. A file
/// allows only one, which each batch extends.
final class IpcDictionary {
    private final Field keyField;
    private final long capacity;
    private final boolean cumulative;
    private final Map<ByteString, Integer> keys = new HashMap<>();
    private boolean started;

    IpcDictionary(String name, ArrowType.Int keyType, boolean cumulative) {
        keyField = Field.nullable(name, keyType);
        capacity = 1L << Math.min(Integer.SIZE, keyType.getBitWidth() - (keyType.getIsSigned() ? 1 : 0));
        this.cumulative = cumulative;
    }

    /// Whether the next values extend earlier ones.
    boolean isDelta() {
        return cumulative && started;
    }

    /// The keys and then the values not sent before, or null if the keys cannot number them all.
    @Nullable
    Batch encode(Slots column) {
        if (!cumulative) {
            keys.clear();
        }
        started = true;
        FieldVector vector = column.vector();
        var rowKeys = new RowKeys(List.of(vector));
        var added = new Picks();
        var encoded = new int[column.count()];
        for (int row = 0; row < encoded.length; row++) {
            if (!column.isNull(row)) {
                int next = keys.size();
                encoded[row] = keys.computeIfAbsent(rowKeys.of(row), _ -> next);
                added.add(0, row, keys.size() - next);
            }
        }
        if (keys.size() > capacity) {
            return null;
        }
        BufferAllocator allocator = vector.getAllocator();
        Batch batch = Batches.build(
                2,
                encoded.length,
                i -> i == 0
                        ? Vectors.integers(keyField, encoded.length, row -> encoded[row], allocator)
                        : Vectors.gather(vector.getField(), List.of(vector), added, allocator));
        for (int row = column.nextNull(0, encoded.length);
                row < encoded.length;
                row = column.nextNull(row + 1, encoded.length)) {
            batch.column(0).setNull(row);
        }
        return batch;
    }
}
