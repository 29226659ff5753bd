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
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// A set of row ids, as a roaring bitmap for each upper half. Stored, it is a count of these and then, for each, the
/// upper half, a size and the bitmap. The numbers are 32-bit and little-endian. Stored as a tree, it has a 64-bit
/// count and no sizes.
final class RowIdSet {
    private final Map<Long, RoaringBitmap> parts = new TreeMap<>();

    private long lastUpper;
    private @Nullable RoaringBitmap lastPart;

    void add(long rowId) {
        if (lastPart == null || rowId >>> Integer.SIZE != lastUpper) {
            lastUpper = rowId >>> Integer.SIZE;
            lastPart = part(lastUpper);
        }
        lastPart.add((int) rowId);
    }

    void addRange(long upper, long from, long to) {
        part(upper).add(from, to);
    }

    RowIdSet addAll(RowIdSet other) {
        other.parts.forEach((upper, part) -> part(upper).or(part));
        return this;
    }

    /// Drops the ids that another set lacks.
    RowIdSet retain(RowIdSet other) {
        parts.forEach((upper, part) -> part.and(other.lowerHalves(upper)));
        return this;
    }

    RoaringBitmap lowerHalves(long upper) {
        return Objects.requireNonNullElseGet(parts.get(upper), RoaringBitmap::new);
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
        return encode(true);
    }

    byte[] encodeTree() {
        return encode(false);
    }

    private byte[] encode(boolean sized) {
        int size = sized ? Integer.BYTES : Long.BYTES;
        for (RoaringBitmap part : parts.values()) {
            size += (sized ? 2 : 1) * Integer.BYTES + part.serializedSizeInBytes();
        }
        ByteBuffer bytes =
                ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN).putInt(parts.size());
        bytes.position(sized ? Integer.BYTES : Long.BYTES);
        parts.forEach((upper, part) -> {
            bytes.putInt(upper.intValue());
            if (sized) {
                bytes.putInt(part.serializedSizeInBytes());
            }
            part.serialize(bytes);
        });
        return bytes.array();
    }

    void addEncoded(MemorySegment stored, String source) {
        decode(stored, true, source);
    }

    void addTree(MemorySegment stored, String source) {
        decode(stored, false, source);
    }

    private void decode(MemorySegment stored, boolean sized, String source) {
        ByteBuffer bytes = stored.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
        try {
            for (long left = sized ? Integer.toUnsignedLong(bytes.getInt()) : bytes.getLong(); left != 0; left--) {
                long upper = Integer.toUnsignedLong(bytes.getInt());
                if (sized && bytes.getInt() == 0) {
                    throw ErrorCode.UNSUPPORTED.error("A set in " + source + " names a whole fragment");
                }
                parts.merge(upper, Bitmaps.decode(bytes, source), (known, more) -> {
                    known.or(more);
                    return known;
                });
            }
        } catch (BufferUnderflowException e) {
            throw ErrorCode.DAMAGED_FILE.error("A set of rows in " + source + " is cut short", e);
        }
    }
}
