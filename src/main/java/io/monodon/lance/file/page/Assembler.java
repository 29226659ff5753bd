package io.monodon.lance.file.page;

import static io.monodon.lance.encoding.Malformed.require;

import io.monodon.arrow.RowRanges;
import io.monodon.lance.encoding.Bitmap;
import io.monodon.lance.encoding.Offsets;
import io.monodon.lance.encoding.Values;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Where a page puts what it reads: values go to the leaf, and levels become the nulls and offsets of the layers.
public final class Assembler {
    private final Values leaf;
    private final List<Target> targets;

    /// What to fill for one layer. Leaves share their upper layers, which only one of them fills.
    ///
    /// @param period how many slots of the layer in the page make one in the column: a fixed-size list of structs
    ///     repeats its own and its parents' levels for each item
    public record Target(
            boolean list,
            @Nullable Bitmap validity,
            @Nullable Offsets offsets,
            int period) {}

    /// The slots met so far in each layer.
    private final long[] slots;

    private RowRanges.@Nullable Builder itemRows;

    /// @param above the layers above the leaf, innermost first
    public Assembler(Values leaf, List<Target> above) {
        this.leaf = leaf;
        targets = new ArrayList<>(above.size() + 1);
        targets.add(new Target(false, leaf.validity(), null, 1));
        targets.addAll(above);
        slots = new long[targets.size()];
    }

    /// An assembler that passes over any layers above the leaf.
    public static Assembler leafOnly(Values leaf) {
        return new Assembler(leaf, List.of());
    }

    public Values values() {
        return leaf;
    }

    /// In version 2.0, the rows of the next column that hold the items of the lists read.
    public RowRanges.Builder itemRows() {
        if (itemRows == null) {
            itemRows = new RowRanges.Builder();
        }
        return itemRows;
    }

    /// Adds rows that have neither nulls nor lists at any layer.
    public void addValid(int count) {
        for (int layer = 0; layer < targets.size(); layer++) {
            require(!targets.get(layer).list(), "a page of lists has no repetition levels");
            addValid(layer, count);
        }
    }

    public void add(Levels levels, int from, int to) {
        Layers layers = levels.layers();
        require(targets.size() == 1 || layers.size() == targets.size(), "a page is not as deep as its column");
        for (int layer = 0; layer < targets.size(); layer++) {
            Target target = targets.get(layer);
            require(layers.isList(layer) == target.list(), "a page is not nested as its column is");
            if (target.offsets() != null) {
                addOffsets(layer, target.offsets(), levels, from, to);
            }
            if (target.validity() == null) {
                continue;
            }
            short[] definitions = levels.definitions();
            if (definitions == null && layers.beginsAt(layer) == 0) {
                addValid(layer, to - from);
            } else if (!layers.mayBeNull(layer) && target.offsets() != null) {
                target.validity()
                        .appendRun(
                                true,
                                target.offsets().count() - target.validity().length());
            } else if (!layers.mayBeNull(layer) && layer == 0) {
                addValid(layer, levels.valueCount(from, to));
            } else if (definitions != null && layers.maxRepetition() == 0 && target.period() == 1) {
                addFlatValidity(target.validity(), definitions, layers.filledUpTo(layer), from, to);
            } else {
                addValidity(layer, target.validity(), levels, from, to);
            }
        }
    }

    private void addValid(int layer, int count) {
        Target target = targets.get(layer);
        if (target.validity() != null) {
            long before = Math.ceilDiv(slots[layer], target.period());
            slots[layer] += count;
            target.validity().appendRun(true, (int) (Math.ceilDiv(slots[layer], target.period()) - before));
        }
    }

    private static void addFlatValidity(Bitmap validity, short[] definitions, int filled, int from, int to) {
        for (int start = from; start < to; start += 64) {
            int count = Math.min(64, to - start);
            long nulls = 0;
            for (int i = 0; i < count; i++) {
                nulls |= (long) ((filled - definitions[start + i]) >>> 31) << i;
            }
            validity.appendWord(~nulls, count);
        }
    }

    private void addValidity(int layer, Bitmap validity, Levels levels, int from, int to) {
        Layers layers = levels.layers();
        int begins = layers.beginsAt(layer);
        int present = layers.presentUpTo(layer);
        int filled = layers.filledUpTo(layer);
        int empty = layers.emptyLevel(layer);
        int period = targets.get(layer).period();
        long word = 0;
        int bits = 0;
        for (int entry = from; entry < to; entry++) {
            int definition = levels.definition(entry);
            if (levels.repetition(entry) >= begins
                    && definition <= present
                    && (period == 1 || slots[layer]++ % period == 0)) {
                word |= (definition <= filled || definition == empty ? 1L : 0L) << bits;
                if (++bits == 64) {
                    validity.appendWord(word, bits);
                    word = 0;
                    bits = 0;
                }
            }
        }
        if (bits > 0) {
            validity.appendWord(word, bits);
        }
    }

    private static void addOffsets(int layer, Offsets offsets, Levels levels, int from, int to) {
        Layers layers = levels.layers();
        int begins = layers.beginsAt(layer);
        int present = layers.presentUpTo(layer);
        int filled = layers.filledUpTo(layer);
        // ends[0] counts the items that continue the last list, and ends[n] is where the nth new list ends.
        int[] ends = new int[to - from + 1];
        int lists = 0;
        int items = 0;
        for (int entry = from; entry < to; entry++) {
            int repetition = levels.repetition(entry);
            int definition = levels.definition(entry);
            // By sign bits, since a branch would be unpredictable.
            lists += ~((repetition - begins) | (present - definition)) >>> 31;
            items += ~((repetition - begins + 1) | (filled - definition)) >>> 31;
            ends[lists] = items;
        }
        int continued = ends[0];
        if (continued > 0) {
            offsets.setLast(offsets.last() + continued);
        }
        for (int list = 0; list < lists; list++) {
            ends[list] = ends[list + 1] - continued;
        }
        offsets.append(ends, lists);
    }
}
