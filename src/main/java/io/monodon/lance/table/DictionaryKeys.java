package io.monodon.lance.table;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.monodon.arrow.Batch;
import io.monodon.arrow.RowRanges;
import io.monodon.arrow.Slots;
import io.monodon.lance.file.ColumnReader;
import io.monodon.lance.proto.TableProto.DataFile;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import java.lang.foreign.ValueLayout;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;

/// The distinct values in those dictionary columns of some rows whose keys have 8 or 16 bits. Lance reads a fragment
/// with one dictionary for each column, and fails on one that has more values than the keys can tell apart.
public final class DictionaryKeys {
    /// Counting stops at this many times what the keys hold.
    private static final int COUNTED = 16;

    private final LanceSchema schema;
    private final List<Integer> columns;
    private final Map<Integer, Values> byField = new HashMap<>();

    private record Values(int capacity, Set<ByteString> distinct) {}

    public DictionaryKeys(LanceSchema schema) {
        this.schema = schema;
        columns = IntStream.range(0, schema.fields().size())
                .filter(i -> schema.fields().get(i).flatten().anyMatch(field -> capacity(field) > 0))
                .boxed()
                .toList();
        schema.flatten()
                .filter(field -> capacity(field) > 0)
                .forEach(field -> byField.put(field.id(), new Values(capacity(field), new HashSet<>())));
    }

    /// Lance needs the count itself to be a key. 0 for a field without such keys.
    private static int capacity(LanceField field) {
        DictionaryEncoding keys =
                field.logicalType().startsWith("dict:") ? field.toArrow().getDictionary() : null;
        return keys == null
                        || keys.getIndexType().getBitWidth() > Short.SIZE
                        || field.logicalType().startsWith("dict:bool")
                ? 0
                : (1
                                << (keys.getIndexType().getBitWidth()
                                        - (keys.getIndexType().getIsSigned() ? 1 : 0)))
                        - 1;
    }

    /// Of a fragment, with its deleted rows. The result is shared: do not change it.
    public static DictionaryKeys of(Snapshot snapshot, TableFragment fragment) {
        var keys = new DictionaryKeys(snapshot.schema());
        if (keys.columns.isEmpty()) {
            return keys;
        }
        record Key(String table, List<DataFile> files, Set<Integer> fields) {}
        return snapshot.files()
                .cache()
                .decoded(
                        new Key(
                                snapshot.files().store().location(),
                                fragment.stored().getFilesList(),
                                Set.copyOf(keys.byField.keySet())),
                        DictionaryKeys.class,
                        () -> keys.read(snapshot, fragment),
                        DictionaryKeys::retainedBytes);
    }

    private DictionaryKeys read(Snapshot snapshot, TableFragment fragment) {
        try (var allocator = new RootAllocator();
                FragmentReader reader = snapshot.open(fragment)) {
            for (int column : columns) {
                LanceField field = schema.fields().get(column);
                ColumnReader values = reader.column(field);
                long step = Math.max(1, (4 << 20) / values.bytesPerRow());
                for (long start = 0; start < fragment.physicalRows(); start += step) {
                    RowRanges rows = RowRanges.of(start, Math.min(start + step, fragment.physicalRows()));
                    try (FieldVector vector = values.read(rows, allocator)) {
                        add(field, new Slots(vector), 0, rows.rowCount());
                    }
                }
            }
        }
        return this;
    }

    private long retainedBytes() {
        return byField.values().stream()
                .flatMap(values -> values.distinct.stream())
                .mapToLong(value -> 96 + value.size())
                .sum();
    }

    /// Counts a batch's rows from `start` on, and returns the first that does not fit, or else its row count.
    int addWhileFitting(Batch batch, int start) {
        if (columns.isEmpty()) {
            return batch.rowCount();
        }
        List<Slots> slots =
                columns.stream().map(i -> new Slots(batch.column(i))).toList();
        for (int row = start; row < batch.rowCount(); row++) {
            boolean grew = false;
            for (int i = 0; i < slots.size(); i++) {
                grew |= add(schema.fields().get(columns.get(i)), slots.get(i), row, row + 1);
            }
            if (grew && !fit()) {
                return row;
            }
        }
        return batch.rowCount();
    }

    /// Returns whether any value was new.
    private boolean add(LanceField field, Slots slots, int from, int to) {
        Values values = byField.get(field.id());
        boolean grew = false;
        for (int row = from; values != null && row < to && values.distinct.size() <= COUNTED * values.capacity; row++) {
            grew |= !slots.isNull(row)
                    && values.distinct.add(ByteString.copyFrom(slots.bytes(row).toArray(ValueLayout.JAVA_BYTE)));
        }
        for (int i = 0; i < field.children().size(); i++) {
            grew |= add(
                    field.children().get(i), slots.children().get(i), (int) slots.start(from), (int) slots.start(to));
        }
        return grew;
    }

    /// Counts the values of other rows too, and returns whether all still fit.
    public boolean add(DictionaryKeys other) {
        other.byField.forEach(
                (id, values) -> requireNonNull(byField.get(id)).distinct.addAll(values.distinct));
        return fit();
    }

    public boolean fit() {
        return fitIn(1);
    }

    /// Whether no writer could have made one fragment of them that Lance reads, though a few fragments would do.
    public boolean needSplitting() {
        return fitIn(COUNTED)
                && byField.values().stream().anyMatch(values -> values.distinct.size() > values.capacity + 1);
    }

    private boolean fitIn(int fragments) {
        return byField.values().stream().allMatch(values -> values.distinct.size() <= fragments * values.capacity);
    }
}
