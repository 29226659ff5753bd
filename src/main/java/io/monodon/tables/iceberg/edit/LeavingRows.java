package io.monodon.tables.iceberg.edit;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Slots;
import io.monodon.arrow.value.ValueReader;
import io.monodon.base.Execution;
import io.monodon.derive.source.IcebergVersion;
import io.monodon.derive.source.RecordFingerprints;
import io.monodon.iceberg.BatchReader;
import io.monodon.iceberg.FromIceberg;
import io.monodon.iceberg.ToIceberg;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;

/// Rows to be deleted from an Iceberg table, known only by their values. One column rules out files by its statistics
/// and rows by its values, so that few rows are read whole.
final class LeavingRows {
    private static final Set<Type.TypeID> PROBES = Set.of(Type.TypeID.INTEGER, Type.TypeID.LONG, Type.TypeID.STRING);

    private final IcebergVersion version;
    private final Types.StructType type;
    private final Types.@Nullable NestedField probe;
    private final Execution execution;

    /// How many rows of each fingerprint are still to be found.
    private final Map<Long, Integer> wanted = new HashMap<>();

    private final Set<@Nullable Object> probed = new HashSet<>();

    LeavingRows(IcebergVersion version, Execution execution) {
        this.version = version;
        this.execution = execution;
        type = version.icebergSchema().asStruct();
        probe = type.fields().stream()
                .filter(field -> PROBES.contains(field.type().typeId()))
                .findFirst()
                .orElse(null);
    }

    void add(Record row) {
        wanted.merge(RecordFingerprints.of(type, row), 1, Integer::sum);
        if (probe != null) {
            probed.add(FromIceberg.value(probe.type(), row.getField(probe.name())));
        }
    }

    /// Shows each data file that has some of the rows, with all its positions that are then deleted. Returns whether
    /// every row was found.
    boolean find(BiConsumer<FileScanTask, RoaringBitmap> action) {
        if (wanted.isEmpty()) {
            return true;
        }
        BatchReader reader = version.reader(execution);
        try (CloseableIterable<FileScanTask> tasks =
                version.table().newScan().filter(bounds()).planFiles()) {
            for (Iterator<FileScanTask> rest = tasks.iterator(); rest.hasNext() && !wanted.isEmpty(); ) {
                FileScanTask task = rest.next();
                RoaringBitmap live = reader.live(task);
                RoaringBitmap found = matches(reader, task, candidates(reader, task, live));
                if (!found.isEmpty()) {
                    found.or(RoaringBitmap.flip(live, 0, task.file().recordCount()));
                    action.accept(task, found);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return wanted.isEmpty();
    }

    /// Iceberg uses a list only while it is short, so numbers get their range too.
    private Expression bounds() {
        if (probe == null || probed.contains(null)) {
            return Expressions.alwaysTrue();
        }
        Expression listed = Expressions.in(probe.name(), probed);
        if (probe.type().typeId() == Type.TypeID.STRING) {
            return listed;
        }
        LongSummaryStatistics range =
                probed.stream().mapToLong(value -> (Long) requireNonNull(value)).summaryStatistics();
        return Expressions.and(
                listed,
                Expressions.greaterThanOrEqual(probe.name(), range.getMin()),
                Expressions.lessThanOrEqual(probe.name(), range.getMax()));
    }

    private RoaringBitmap candidates(BatchReader reader, FileScanTask task, RoaringBitmap live) {
        if (probe == null) {
            return live;
        }
        var candidates = new RoaringBitmap();
        IntIterator positions = live.getIntIterator();
        try (BatchStream batches = reader.read(task, List.of(probe), live)) {
            Batches.forEach(batches, batch -> {
                execution.cancellation().check();
                var column = new Slots(batch.column(0));
                for (int row = 0; row < batch.rowCount(); row++) {
                    int position = positions.next();
                    if (probed.contains(ValueReader.value(column, row))) {
                        candidates.add(position);
                    }
                }
            });
        }
        return candidates;
    }

    private RoaringBitmap matches(BatchReader reader, FileScanTask task, RoaringBitmap candidates) {
        var found = new RoaringBitmap();
        if (candidates.isEmpty()) {
            return found;
        }
        IntIterator positions = candidates.getIntIterator();
        try (BatchStream batches = reader.read(task, type.fields(), candidates)) {
            Batches.forEach(
                    batches,
                    batch -> new ToIceberg(false).forEach(batches.schema(), batch, type, execution, row -> {
                        int position = positions.next();
                        wanted.computeIfPresent(RecordFingerprints.of(type, row), (_, count) -> {
                            found.add(position);
                            return count == 1 ? null : count - 1;
                        });
                    }));
        }
        return found;
    }
}
