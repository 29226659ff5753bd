package io.monodon.lance.query;

import io.monodon.arrow.RowRanges;
import io.monodon.base.Execution;
import io.monodon.lance.expr.rules.Restriction;
import io.monodon.lance.file.ColumnReader;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.FragmentReader;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFragment;
import java.util.BitSet;
import org.apache.arrow.vector.FieldVector;
import org.roaringbitmap.RoaringBitmap;

/// Makes the columns of one fragment that a caller sees only through a mask. It alone reads what lies behind them.
final class MaskedColumns implements AutoCloseable {
    private final Reading reading;
    private final Restriction restriction;
    private final TableFragment fragment;
    private final Snapshot whole;
    private final FragmentReader reader;

    MaskedColumns(Reading reading, Restriction restriction, TableFragment fragment) {
        this.reading = reading;
        this.restriction = restriction;
        this.fragment = fragment;
        whole = reading.snapshot().whole();
        reader = whole.open(whole.fragment(fragment.id()));
    }

    long bytesPerRow(LanceField masked) {
        return restriction.inputsOf(masked.name()).stream()
                .mapToLong(name -> stored(name, masked).bytesPerRow())
                .sum();
    }

    FieldVector read(LanceField masked, RowRanges rows) {
        Execution execution = reading.execution();
        RoaringBitmap deleted = reading.snapshot().deletions(fragment);
        long[] offsets = rows.stream().toArray();
        var hidden = new BitSet();
        for (int row = 0; row < offsets.length; row++) {
            hidden.set(row, deleted.contains((int) offsets[row]));
        }
        try (var columns = new LazyColumns(
                offsets.length, name -> stored(name, masked).read(rows, execution.allocator()), execution)) {
            return restriction.show(masked.toArrow(), columns.input(), hidden, execution.allocator());
        }
    }

    /// The masked column itself is read in the form in which it is wanted, which matters for a blob.
    private ColumnReader stored(String name, LanceField masked) {
        return reader.column(name.equals(masked.name()) ? masked : whole.field(name));
    }

    @Override
    public void close() {
        reader.close();
    }
}
