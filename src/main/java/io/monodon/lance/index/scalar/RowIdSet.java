package io.monodon.lance.index.scalar;

import io.monodon.base.ErrorCode;
import io.monodon.lance.table.Bitmaps;
import java.lang.foreign.MemorySegment;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.roaringbitmap.RoaringBitmap;

/// A set of row ids, as a roaring bitmap for each upper half. Stored, it is a count of these and then, for each, the
/// upper half, a size and the bitmap. The numbers are 32-bit and little-endian.
final class RowIdSet {
    private final Map<Long, RoaringBitmap> parts = new TreeMap<>();

    void add(long rowId) {
        part(rowId >>> Integer.SIZE).add((int) rowId);
    }

    private RoaringBitmap part(long upper) {
        return parts.computeIfAbsent(upper, _ -> new RoaringBitmap());
    }

    long size() {
        return parts.values().stream()
                .mapToLong(RoaringBitmap::getLongCardinality)
                .sum();
    }

    long[] toArray() {
        var ids = new long[Math.toIntExact(size())];
        int count = 0;
        for (Map.Entry<Long, RoaringBitmap> part : parts.entrySet()) {
            long upper = part.getKey() << Integer.SIZE;
            for (int lower : part.getValue().toArray()) {
                ids[count++] = upper | Integer.toUnsignedLong(lower);
            }
        }
        return ids;
    }

    byte[] encode() {
        int size = Integer.BYTES;
        for (RoaringBitmap part : parts.values()) {
            size += 2 * Integer.BYTES + part.serializedSizeInBytes();
        }
        ByteBuffer bytes =
                ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN).putInt(parts.size());
        parts.forEach((upper, part) -> bytes.putInt(upper.intValue())
                .putInt(part.serializedSizeInBytes())
                .put(Bitmaps.encode(part)));
        return bytes.array();
    }

    void addEncoded(MemorySegment stored, String source) {
        ByteBuffer bytes = stored.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        try {
            for (long left = Integer.toUnsignedLong(bytes.getInt()); left > 0; left--) {
                long upper = Integer.toUnsignedLong(bytes.getInt());
                int size = bytes.getInt();
                if (size == 0) {
                    throw ErrorCode.UNSUPPORTED.error("A set in " + source + " names a whole fragment");
                }
                Objects.checkFromIndexSize(0, size, bytes.remaining());
                var bitmap = new byte[size];
                bytes.get(bitmap);
                part(upper).or(Bitmaps.decode(bitmap, source));
            }
        } catch (BufferUnderflowException | IndexOutOfBoundsException e) {
            throw ErrorCode.DAMAGED_FILE.error("A set of rows in " + source + " is cut short", e);
        }
    }
}
