package io.monodon.lance.file.v21;

import io.monodon.lance.encoding.Bitmap;
import io.monodon.lance.encoding.FixedValues;
import io.monodon.lance.encoding.ListValues;
import io.monodon.lance.encoding.StructValues;
import io.monodon.lance.encoding.Unsigned;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.encoding.VectorValues;
import io.monodon.lance.file.blob.BlobWriter;
import io.monodon.lance.file.page.StorableTypes;
import io.monodon.lance.schema.Blobs;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/// Takes a batch's column apart into the values and levels of one leaf.
///
/// Whatever lies under a null is left behind, so it reaches neither the file nor the choice of encoding.
final class Shredder {
    private static final long DESCRIPTOR_BYTES = 32;

    private final LeafPath path;
    /// The batch's values for each layer.
    private final Values[] layers;

    private final int[] lists;
    /// Null unless the leaf is a blob.
    private final @Nullable BlobWriter blobs;

    private int waitingFrom;
    private int waitingTo;

    Shredder(LeafPath path, Values root, BlobWriter blobWriter) {
        this.path = path;
        layers = new Values[path.size()];
        lists = new int[path.size()];
        Arrays.setAll(lists, path::listsUpTo);
        layers[layers.length - 1] = root;
        for (int layer = layers.length - 2; layer >= 0; layer--) {
            layers[layer] =
                    layers[layer + 1].children().get(path.layers().get(layer).position());
        }
        blobs = Blobs.isBlob(path.leaf()) ? blobWriter : null;
        if (blobs != null) {
            BlobWriter.markAbsent(path.leaf(), layers[0]);
        }
    }

    /// The size of these rows' values, and a byte for the levels of each slot that is not plain data.
    long byteSize(int fromRow, int toRow) {
        int from = fromRow;
        int to = toRow;
        long size = 0;
        for (int layer = layers.length - 1; layer > 0; layer--) {
            size += layers[layer] instanceof ListValues ? to - from : 0;
            from = firstChild(layer, from);
            to = firstChild(layer, to);
        }
        return size
                + (blobs != null ? DESCRIPTOR_BYTES * (to - from) : Math.max(layers[0].byteSize(from, to), to - from));
    }

    void shred(int from, int to, PendingPage out) {
        int beginsRow = lists[layers.length - 1];
        shred(layers.length - 1, from, to, beginsRow, out);
        copyValues(out.values());
    }

    /// Each slot after the first repeats only the lists at or below its layer.
    private void shred(int layer, int from, int to, int firstRepetition, PendingPage out) {
        Bitmap validity = layers[layer].validity();
        for (int start = from, end; start < to; start = end) {
            end = validity.runEnd(start, to);
            int repetition = start == from ? firstRepetition : lists[layer];
            if (!validity.get(start)) {
                addNulls(layer, start, end, repetition, out);
            } else if (layer == 0) {
                out.addLevels(repetition, 0, PendingPage.VALUE, end - start);
                addValues(start, end, true, out.values());
            } else if (layers[layer] instanceof ListValues) {
                addLists(layer, start, end, repetition, out);
            } else {
                shred(layer - 1, firstChild(layer, start), firstChild(layer, end), repetition, out);
            }
        }
    }

    private void addLists(int layer, int from, int to, int firstRepetition, PendingPage out) {
        int first = firstChild(layer, from);
        int[] ends = layers[layer].as(ListValues.class).offsets().ends(from, to);
        int last = first + ends[ends.length - 1];
        if (layer == 1 && layers[0].validity().allSet(first, last)) {
            out.addLists(firstRepetition, ends);
            addValues(first, last, true, out.values());
            return;
        }
        for (int list = 0, start = 0; list < ends.length; start = ends[list++]) {
            int repetition = list == 0 ? firstRepetition : lists[layer];
            if (start == ends[list]) {
                out.addLevels(repetition, 0, PendingPage.emptyAt(layer), 1);
            } else {
                shred(layer - 1, first + start, first + ends[list], repetition, out);
            }
        }
    }

    private void addNulls(int layer, int from, int to, int firstRepetition, PendingPage out) {
        if (!path.layers().get(layer).field().nullable()) {
            throw StorableTypes.nullInRequired(path.name(layer));
        }
        int count = to - from;
        for (int inner = layer; inner > 0; inner--) {
            count = Math.multiplyExact(count, path.dimension(inner));
        }
        out.addLevels(firstRepetition, lists[layer], PendingPage.nullAt(layer), count);
        if (layer == 0 && out.values() instanceof FixedValues numbers && Unsigned.isWidth(numbers.width())) {
            addValues(from, to, false, numbers);
        } else if (lists[layer] == 0) {
            copyValues(out.values());
            out.values().appendNulls(count);
        }
    }

    /// Values wait to be copied together while they follow one another in the batch.
    private void addValues(int from, int to, boolean valid, Values out) {
        if (from != waitingTo) {
            copyValues(out);
            waitingFrom = from;
        }
        waitingTo = to;
        out.validity().appendRun(valid, to - from);
    }

    private void copyValues(Values out) {
        int first = out.count();
        if (blobs != null) {
            blobs.write(path.leaf(), layers[0], waitingFrom, waitingTo, out.as(StructValues.class));
        } else if (waitingFrom < waitingTo) {
            out.append(layers[0], waitingFrom, waitingTo);
        }
        if (out instanceof FixedValues numbers) {
            numbers.clearNulls(first);
        }
        waitingFrom = waitingTo;
    }

    private int firstChild(int layer, int slot) {
        return switch (layers[layer]) {
            case ListValues list -> list.start(slot);
            case VectorValues vectors -> vectors.start(slot);
            default -> slot;
        };
    }
}
