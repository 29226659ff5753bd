package io.monodon.lance.file.v21;

import io.monodon.lance.encoding.ListValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.encoding.VectorValues;
import io.monodon.lance.file.blob.BlobDescriptor;
import io.monodon.lance.file.page.ColumnFields;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.file.page.StorableTypes;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.schema.LanceField;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;

/// A leaf and the fields above it. Layer 0 is the leaf and the last layer is the top-level field.
record LeafPath(List<Step> layers) {
    /// @param position the field's place among its parent's children
    record Step(LanceField field, Values shape, int position) {}

    /// The path of each of a field's leaves, after checking that the version can store them.
    static List<LeafPath> allOf(LanceField field, Values shape, FileVersion version) {
        var paths = new ArrayList<LeafPath>();
        collect(List.of(new Step(field, shape, 0)), version, paths);
        return paths;
    }

    private static void collect(List<Step> steps, FileVersion version, List<LeafPath> paths) {
        Step step = steps.getFirst();
        StorableTypes.check(step.field(), step.shape(), version);
        if (ColumnFields.isLeaf(step.field())) {
            var path = new LeafPath(steps);
            path.checkStorable();
            paths.add(path);
            return;
        }
        for (int i = 0; i < step.field().children().size(); i++) {
            var longer = new ArrayList<>(steps);
            longer.addFirst(new Step(
                    step.field().children().get(i), step.shape().children().get(i), i));
            collect(longer, version, paths);
        }
    }

    private void checkStorable() {
        if (hasLists() && Blobs.isBlob(leaf()) && Blobs.isOld(leaf())) {
            throw StorableTypes.refusal(name(0), "is a version 1 blob within a list");
        }
        for (int layer = 1; layer < size(); layer++) {
            if (hasLists() && layers.get(layer).shape() instanceof VectorValues) {
                throw StorableTypes.refusal(
                        name(layer), "is a fixed-size list of structs with a list above or below it");
            }
        }
    }

    int size() {
        return layers.size();
    }

    LanceField leaf() {
        return layers.getFirst().field();
    }

    /// An empty builder for what the column's pages hold.
    Values newBuilder(BufferAllocator allocator) {
        return Blobs.isBlob(leaf())
                ? BlobDescriptor.builder(leaf(), allocator)
                : layers.getFirst().shape().newBuilder(allocator);
    }

    boolean isList(int layer) {
        return layers.get(layer).shape() instanceof ListValues;
    }

    /// How many slots of the layer below make one of this: more than 1 only for a fixed-size list of structs.
    int dimension(int layer) {
        return layer > 0 && layers.get(layer).shape() instanceof VectorValues vectors ? vectors.dimension() : 1;
    }

    /// The number of lists at or below a layer.
    int listsUpTo(int layer) {
        int lists = 0;
        for (int inner = 0; inner <= layer; inner++) {
            lists += isList(inner) ? 1 : 0;
        }
        return lists;
    }

    boolean hasLists() {
        return listsUpTo(size() - 1) > 0;
    }

    boolean hasStructAboveList() {
        return IntStream.range(1, size()).anyMatch(layer -> !isList(layer) && listsUpTo(layer) > 0);
    }

    /// A layer's dotted name, for messages.
    String name(int layer) {
        return layers.subList(layer, size()).reversed().stream()
                .map(step -> step.field().name())
                .collect(Collectors.joining("."));
    }
}
