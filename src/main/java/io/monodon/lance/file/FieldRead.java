package io.monodon.lance.file;

import static io.monodon.lance.encoding.Malformed.require;

import io.monodon.arrow.RowRanges;
import io.monodon.lance.encoding.Bitmap;
import io.monodon.lance.encoding.ListValues;
import io.monodon.lance.encoding.Offsets;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.encoding.VectorValues;
import io.monodon.lance.file.page.Assembler;
import io.monodon.lance.file.page.Fetch;
import io.monodon.lance.file.page.FileVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.arrow.memory.BufferAllocator;
import org.jspecify.annotations.Nullable;

/// One read of a field. It finds the leaves, fetches the bytes of all of them together, decodes each, and fills what
/// no file holds with nulls.
final class FieldRead {
    private final @Nullable BufferAllocator allocator;
    private final List<LeafRead> leaves = new ArrayList<>(1);
    private final List<Runnable> merges = new ArrayList<>(0);

    /// A list or struct whose nulls and offsets are in the levels of the leaves below it.
    ///
    /// @param files those of the leaves so far
    private record Parent(Values values, @Nullable Parent outer, List<FileReader> files) {}

    private FieldRead(@Nullable BufferAllocator allocator) {
        this.allocator = allocator;
    }

    static void run(LocatedField root, Values values, RowRanges rows, @Nullable BufferAllocator allocator) {
        var read = new FieldRead(allocator);
        try {
            read.visit(root, values, rows, null);
            read.decodeLeaves();
            read.merges.forEach(Runnable::run);
            fillMissing(root, values, rows.rowCount());
        } finally {
            read.leaves.forEach(LeafRead::close);
        }
    }

    private void visit(LocatedField located, Values values, RowRanges rows, @Nullable Parent outer) {
        FileColumn column = located.column();
        values.expect(values instanceof VectorValues && !located.children().isEmpty() ? 0 : rows.rowCount());
        if (column != null && located.isLeaf()) {
            List<Assembler.Target> above =
                    column.file().version() == FileVersion.V2_0 ? List.of() : targets(outer, column.file());
            leaves.add(new LeafRead(located.field(), column, values, rows, above, allocator));
            return;
        }
        RowRanges childRows = values instanceof VectorValues vectors ? multiply(rows, vectors.dimension()) : rows;
        var parent = new Parent(values, outer, new ArrayList<>(1));
        FileReader file = located.firstFile();
        if (file != null && file.version() == FileVersion.V2_0) {
            childRows = readOldParent(located, values, rows);
            parent.files.add(file);
        }
        List<Values> children = values.children();
        for (int i = 0; i < located.children().size(); i++) {
            visit(located.children().get(i), children.get(i), childRows, parent);
        }
    }

    /// In version 2.0 a struct is never null, and a list has a column that says which rows of the next hold its items.
    private static RowRanges readOldParent(LocatedField located, Values values, RowRanges rows) {
        FileColumn column = located.column();
        if (column == null || !(values instanceof ListValues)) {
            values.validity().appendRun(true, rows.rowCount());
            return rows;
        }
        var lists = new LeafRead(located.field(), column, values, rows, List.of(), null);
        decode(column.file(), List.of(lists));
        return lists.itemRows();
    }

    /// The first leaf below a layer fills it. A struct that has children in several files is null only where all of
    /// those files say so.
    private List<Assembler.Target> targets(@Nullable Parent innermost, FileReader file) {
        var targets = new ArrayList<Assembler.Target>();
        int period = 1;
        for (Parent parent = innermost; parent != null; parent = parent.outer) {
            Values values = parent.values;
            period = values instanceof VectorValues vectors ? vectors.start(period) : period;
            Bitmap validity = null;
            Offsets offsets = null;
            if (parent.files.isEmpty()) {
                validity = values.validity();
                offsets = values instanceof ListValues lists ? lists.offsets() : null;
            } else if (!parent.files.contains(file)) {
                var other = new Bitmap();
                merges.add(() -> values.validity().or(other));
                validity = other;
            }
            if (validity != null) {
                parent.files.add(file);
            }
            targets.add(new Assembler.Target(values instanceof ListValues, validity, offsets, period));
        }
        return targets;
    }

    private static RowRanges multiply(RowRanges rows, int factor) {
        var items = new RowRanges.Builder();
        for (int range = 0; range < rows.size(); range++) {
            items.add(Math.multiplyExact(rows.start(range), factor), Math.multiplyExact(rows.end(range), factor));
        }
        return items.build();
    }

    private void decodeLeaves() {
        if (leaves.size() == 1) {
            decode(leaves.getFirst().file(), leaves);
        } else {
            leaves.stream().collect(Collectors.groupingBy(LeafRead::file)).forEach(FieldRead::decode);
        }
    }

    private static void decode(FileReader file, List<LeafRead> leaves) {
        FileErrors.guard(file.stored().name(), () -> {
            var fetch = new Fetch(file.stored());
            fetch.gather(() -> leaves.forEach(leaf -> leaf.plan(fetch)));
            leaves.forEach(leaf -> leaf.read(fetch));
            return fetch;
        });
    }

    private static void fillMissing(LocatedField located, Values values, int count) {
        if (located.firstFile() == null) {
            values.appendNulls(count);
        } else if (!located.isLeaf()) {
            int childCount = switch (values) {
                case ListValues lists -> lists.start(lists.count());
                case VectorValues vectors -> vectors.start(count);
                default -> count;
            };
            List<Values> children = values.children();
            for (int i = 0; i < located.children().size(); i++) {
                fillMissing(located.children().get(i), children.get(i), childCount);
            }
        }
        require(values.validity().length() == count, "a column has more or fewer values than rows");
    }
}
