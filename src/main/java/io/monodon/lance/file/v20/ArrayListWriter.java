package io.monodon.lance.file.v20;

import io.monodon.lance.encoding.BoolValues;
import io.monodon.lance.encoding.ListValues;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.file.page.FileOutput;
import io.monodon.lance.schema.LanceField;

/// Writes what [ListPage] reads.
final class ArrayListWriter extends ArrayColumnWriter {
    /// Lists without their items, which go straight to the next column.
    private ListValues lists;

    ArrayListWriter(LanceField field, String name, FileOutput output) {
        super(field, name, output, ORDINARY);
        lists = newLists();
    }

    private ListValues newLists() {
        return new ListValues(Long.BYTES, new BoolValues(), output.allocator());
    }

    @Override
    void appendValid(Values values, int from, int to, long row) {
        ListValues source = values.as(ListValues.class);
        lists.offsets().appendLengths(source.offsets(), from, to);
        lists.fillValidity();
        account(8L * (to - from));
        children.getFirst().append(source.items(), source.start(from), source.start(to), row);
    }

    @Override
    void appendNulls(int count) {
        lists.appendNulls(count);
        account(8L * count);
    }

    @Override
    public void writeBuffered() {
        if (lists.count() > 0) {
            var page = new ArrayEncoder(null);
            writePage(page.lists(lists), lists.count(), page.buffers());
            // Upstream cannot read a page of items that belongs to two pages of lists.
            flushBelow(this);
        }
    }

    private static void flushBelow(ArrayColumnWriter writer) {
        for (ArrayColumnWriter child : writer.children) {
            child.flush();
            flushBelow(child);
        }
    }

    @Override
    public void discard() {
        super.discard();
        lists.close();
        lists = newLists();
    }
}
