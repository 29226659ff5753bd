package io.monodon.lance.file.v21;

import io.monodon.lance.encoding.Values;
import io.monodon.lance.file.page.Layers;
import io.monodon.lance.file.page.Levels;
import io.monodon.lance.proto.PageProto.Layer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;

/// The values and levels of a page that has not been written.
///
/// Which layers have nulls or empty lists is known only once the page is full, so until then every layer has a
/// definition level for each.
final class PendingPage implements AutoCloseable {
    static final int VALUE = 0;

    private static final byte[] NONE = {};

    private final LeafPath path;
    private final boolean hasLists;
    private final Values values;
    /// Either may end early, if the remaining levels are 0.
    private byte[] repetitions = NONE;

    private byte[] definitions = NONE;
    private int entryCount;

    PendingPage(LeafPath path, BufferAllocator allocator) {
        this.path = path;
        hasLists = path.hasLists();
        values = path.newBuilder(allocator);
    }

    static int nullAt(int layer) {
        return 2 * layer + 1;
    }

    static int emptyAt(int layer) {
        return 2 * layer + 2;
    }

    LeafPath path() {
        return path;
    }

    /// The leaf's values, with a null for each slot whose definition level is not 0.
    Values values() {
        return values;
    }

    int entryCount() {
        return entryCount;
    }

    void addLevels(int firstRepetition, int laterRepetition, int definition, int count) {
        int end = Math.addExact(entryCount, count);
        if (hasLists) {
            repetitions = fill(repetitions, entryCount, entryCount + 1, firstRepetition);
            repetitions = fill(repetitions, entryCount + 1, end, laterRepetition);
        }
        definitions = fill(definitions, entryCount, end, definition);
        entryCount = end;
    }

    /// Adds lists of the leaf itself that hold no nulls, given where each ends.
    void addLists(int firstRepetition, int[] ends) {
        int most = Math.addExact(entryCount, ends[ends.length - 1] + ends.length);
        repetitions = withRoom(repetitions, most);
        definitions = withRoom(definitions, most);
        int first = entryCount;
        for (int list = 0, start = 0; list < ends.length; start = ends[list++]) {
            int empty = (ends[list] - start - 1) >>> 31;
            repetitions[entryCount] = 1;
            definitions[entryCount] = (byte) (empty * emptyAt(1));
            entryCount += ends[list] - start + empty;
        }
        repetitions[first] = (byte) firstRepetition;
    }

    private static byte[] fill(byte[] levels, int from, int to, int level) {
        if (level == 0) {
            return levels;
        }
        byte[] target = withRoom(levels, to);
        Arrays.fill(target, from, to, (byte) level);
        return target;
    }

    private static byte[] withRoom(byte[] levels, int length) {
        return length <= levels.length ? levels : Arrays.copyOf(levels, Math.max(length, 2 * levels.length));
    }

    /// The levels as a page stores them.
    ///
    /// @param allNullable whether to give every layer a level for nulls, even if it has none
    Levels levels(boolean allNullable) {
        boolean[] used = new boolean[emptyAt(path.size())];
        for (int layer = 0; layer < path.size(); layer++) {
            used[nullAt(layer)] = allNullable;
        }
        for (byte definition : definitions) {
            used[definition] = true;
        }
        var layers = new Layers(layerKinds(used));
        short[] renumbered = new short[used.length];
        for (int layer = 0; layer < path.size(); layer++) {
            renumbered[nullAt(layer)] = (short) layers.nullLevel(layer);
            renumbered[emptyAt(layer)] = (short) layers.emptyLevel(layer);
        }
        short[] stored = layers.maxDefinition() == 0 ? null : new short[entryCount];
        for (int i = 0; stored != null && i < Math.min(entryCount, definitions.length); i++) {
            stored[i] = renumbered[definitions[i]];
        }
        short[] repeats = hasLists ? new short[entryCount] : null;
        for (int i = 0; repeats != null && i < Math.min(entryCount, repetitions.length); i++) {
            repeats[i] = repetitions[i];
        }
        return new Levels(layers, repeats, stored, entryCount);
    }

    /// Declares more layers nullable than have nulls, where upstream's reader depends on it: the children of a null
    /// struct, any list below a layer with levels, and any struct above a list, of either size.
    private List<Layer> layerKinds(boolean[] used) {
        var kinds = new Layer[path.size()];
        boolean parentNullable = false;
        boolean levelsAbove = false;
        for (int layer = path.size() - 1; layer >= 0; layer--) {
            boolean nulls = used[nullAt(layer)] || parentNullable;
            boolean empties = used[emptyAt(layer)];
            if (path.isList(layer)) {
                nulls |= levelsAbove && !empties;
                kinds[layer] = nulls
                        ? (empties ? Layer.LIST_OR_NULL_OR_EMPTY : Layer.LIST_OR_NULL)
                        : (empties ? Layer.LIST_OR_EMPTY : Layer.LIST);
            } else {
                nulls |= spansSlots(layer);
                kinds[layer] = nulls ? Layer.ITEM_OR_NULL : Layer.ITEM;
            }
            parentNullable = nulls && !path.isList(layer);
            levelsAbove |= nulls || empties;
        }
        return List.of(kinds);
    }

    private boolean spansSlots(int layer) {
        return IntStream.rangeClosed(0, layer).anyMatch(inner -> path.isList(inner) || path.dimension(inner) > 1);
    }

    /// A copy of some entries, which begin and end with a row.
    PendingPage slice(Levels levels, int from, int to, BufferAllocator allocator) {
        var part = new PendingPage(path, allocator);
        part.repetitions = slice(repetitions, from, to);
        part.definitions = slice(definitions, from, to);
        part.entryCount = to - from;
        int firstValue = levels.valueCount(0, from);
        try {
            part.values.appendWithValidity(values, firstValue, firstValue + levels.valueCount(from, to));
            return part;
        } catch (RuntimeException e) {
            part.close();
            throw e;
        }
    }

    private static byte[] slice(byte[] levels, int from, int to) {
        return from >= levels.length ? NONE : Arrays.copyOfRange(levels, from, to);
    }

    @Override
    public void close() {
        values.close();
    }
}
