package io.monodon.arrow;

import com.google.protobuf.ByteString;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.arrow.vector.FieldVector;

/// Turns rows into bytes that are equal exactly when the rows are, for hashing values of any type.
public final class RowKeys {
    private final List<Slots> columns;
    private ByteBuffer key = ByteBuffer.allocate(64);

    public RowKeys(List<FieldVector> columns) {
        this.columns = columns.stream().map(Slots::new).toList();
    }

    public ByteString of(int row) {
        key.clear();
        for (Slots column : columns) {
            append(column, row);
        }
        return ByteString.copyFrom(key.flip());
    }

    public boolean hasNull(int row) {
        for (Slots column : columns) {
            if (column.isNull(row)) {
                return true;
            }
        }
        return false;
    }

    private void append(Slots column, int row) {
        reserve(1 + Integer.BYTES);
        if (column.isNull(row)) {
            key.put((byte) 0);
            return;
        }
        key.put((byte) (column.layout() == Layout.BITS && Bits.get(column.data(), row) ? 2 : 1));
        long start = column.start(row);
        int size = Math.toIntExact(column.start(row + 1) - start);
        if (column.hasOffsets()) {
            key.putInt(size);
        }
        if (column.hasData()) {
            reserve(size);
            MemorySegment.copy(column.data(), ValueLayout.JAVA_BYTE, start, key.array(), key.position(), size);
            key.position(key.position() + size);
        }
        for (Slots child : column.children()) {
            for (int i = 0; i < size; i++) {
                append(child, (int) start + i);
            }
        }
    }

    private void reserve(int bytes) {
        if (key.remaining() < bytes) {
            key = ByteBuffer.allocate(Math.toIntExact(2L * key.position() + bytes))
                    .put(key.flip());
        }
    }
}
