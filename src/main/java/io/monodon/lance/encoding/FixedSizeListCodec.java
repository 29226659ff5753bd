package io.monodon.lance.encoding;

import io.monodon.lance.proto.PageProto.Encoding;
import java.lang.foreign.MemorySegment;
import java.util.List;

/// Fixed-size lists as their items, after a bitmap of them if some are null. In a chunk the bitmap has its own buffer.
public record FixedSizeListCodec(int dimension, boolean nullableItems, FixedCodec items) implements FixedCodec {
    @Override
    public Encoding describe() {
        return Encoding.newBuilder()
                .setFixedSizeList(Encoding.FixedSizeList.newBuilder()
                        .setDimension(dimension)
                        .setNullableItems(nullableItems)
                        .setItems(items.describe()))
                .build();
    }

    @Override
    public int bufferCount() {
        return items.bufferCount() + (nullableItems ? 1 : 0);
    }

    @Override
    public void decode(List<MemorySegment> buffers, int count, int from, int to, Values out) {
        Values target = VectorValues.itemsOf(out, dimension);
        if (nullableItems) {
            target.validity().append(buffers.getFirst(), item(from), item(to - from));
        }
        items.decode(itemBuffers(buffers), item(count), item(from), item(to), target);
        target.fillValidity();
    }

    @Override
    public void encode(Values values, int from, int to, List<Bytes> buffers) {
        Values source = VectorValues.itemsOf(values, dimension);
        if (nullableItems) {
            source.validity().writeTo(buffers.getFirst(), item(from), item(to));
        }
        items.encode(source, item(from), item(to), itemBuffers(buffers));
    }

    @Override
    public boolean isPlain() {
        return !nullableItems && items.isPlain();
    }

    @Override
    public long groupBytes(long count) {
        return bitmapBytes(count) + items.groupBytes(Math.multiplyExact(count, dimension));
    }

    @Override
    public void decodeGroup(MemorySegment bytes, long offset, int count, Values out) {
        Values target = VectorValues.itemsOf(out, dimension);
        if (nullableItems) {
            target.validity().append(bytes, 8 * offset, item(count));
        }
        items.decodeGroup(bytes, offset + bitmapBytes(count), item(count), target);
        target.fillValidity();
    }

    @Override
    public void encodeGroup(Values values, int from, int to, Bytes out) {
        Values source = VectorValues.itemsOf(values, dimension);
        if (nullableItems) {
            source.validity().writeTo(out, item(from), item(to));
        }
        items.encodeGroup(source, item(from), item(to), out);
    }

    private <T> List<T> itemBuffers(List<T> buffers) {
        return nullableItems ? buffers.subList(1, buffers.size()) : buffers;
    }

    private long bitmapBytes(long count) {
        return nullableItems ? Math.ceilDiv(count * dimension, 8) : 0;
    }

    private int item(int list) {
        return Math.multiplyExact(list, dimension);
    }
}
