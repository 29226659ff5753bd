package io.monodon.lance.file.page;

import static io.monodon.lance.encoding.Malformed.require;

import io.monodon.arrow.Fields;
import io.monodon.lance.proto.PageProto.Layer;
import java.util.List;

/// What the levels of one page mean.
///
/// A leaf and each list or struct above it is a layer, numbered from the leaf. An entry's definition level is 0 for a
/// value; otherwise it names the layer that is null or empty, and the layers that can be so take the levels in turn.
/// Its repetition level counts the lists, from the innermost, that begin with it.
public final class Layers {
    private final List<Layer> kinds;
    private final int[] levelsBelow;
    private final int[] listsBelow;

    public Layers(List<Layer> kinds) {
        require(!kinds.isEmpty() && kinds.size() <= Fields.MAX_DEPTH, "a page has too few or too many layers");
        this.kinds = List.copyOf(kinds);
        levelsBelow = new int[kinds.size() + 1];
        listsBelow = new int[kinds.size() + 1];
        for (int layer = 0; layer < kinds.size(); layer++) {
            levelsBelow[layer + 1] = levelsBelow[layer] + (hasNulls(layer) ? 1 : 0) + (hasEmpties(layer) ? 1 : 0);
            listsBelow[layer + 1] = listsBelow[layer] + (isList(layer) ? 1 : 0);
        }
    }

    public List<Layer> kinds() {
        return kinds;
    }

    public int size() {
        return kinds.size();
    }

    boolean isList(int layer) {
        return kinds.get(layer) != Layer.ITEM && kinds.get(layer) != Layer.ITEM_OR_NULL;
    }

    boolean hasNulls(int layer) {
        Layer kind = kinds.get(layer);
        return kind == Layer.ITEM_OR_NULL || kind == Layer.LIST_OR_NULL || kind == Layer.LIST_OR_NULL_OR_EMPTY;
    }

    /// Whether a layer's slots can be null, by themselves or through a struct above them.
    boolean mayBeNull(int layer) {
        return hasNulls(layer) || presentUpTo(layer) > levelsBelow[layer + 1];
    }

    boolean hasEmpties(int layer) {
        return kinds.get(layer) == Layer.LIST_OR_EMPTY || kinds.get(layer) == Layer.LIST_OR_NULL_OR_EMPTY;
    }

    /// The repetition level that begins a row.
    public int maxRepetition() {
        return listsBelow[size()];
    }

    public int maxDefinition() {
        return levelsBelow[size()];
    }

    /// The highest definition level at which a layer is neither null nor empty.
    int filledUpTo(int layer) {
        return levelsBelow[layer];
    }

    public int nullLevel(int layer) {
        return levelsBelow[layer] + 1;
    }

    /// The definition level of an empty list, or -1 if the layer has none.
    public int emptyLevel(int layer) {
        return hasEmpties(layer) ? levelsBelow[layer + 1] : -1;
    }

    /// The lowest repetition level at which an entry begins a new slot of a layer.
    int beginsAt(int layer) {
        return listsBelow[layer + 1];
    }

    /// The highest definition level at which a layer has a slot. A null struct has children; a null list has none.
    public int presentUpTo(int layer) {
        int outer = layer + 1;
        while (outer < size() && !isList(outer)) {
            outer++;
        }
        return levelsBelow[outer];
    }
}
