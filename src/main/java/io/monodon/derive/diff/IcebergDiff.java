package io.monodon.derive.diff;

import static java.util.Objects.requireNonNull;

import io.monodon.base.Execution;
import io.monodon.derive.source.IcebergVersion;
import io.monodon.derive.source.SourceVersion;
import io.monodon.derive.source.Split;
import io.monodon.iceberg.FromIceberg;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/// Two snapshots of an Iceberg table. Rows are matched by their lineage, or else by the table's identifier fields, or
/// else by value.
final class IcebergDiff implements VersionDiff {
    /// Planning two more scans costs about as much as reading so many rows.
    private static final int ROWS_FOR_A_STRETCH = 10_000;

    private final IcebergVersion from;
    private final IcebergVersion to;
    private final Table table;
    private final ColumnMatch columns;

    IcebergDiff(IcebergVersion from, IcebergVersion to) {
        this.from = from;
        this.to = to;
        table = to.table();
        columns = new ColumnMatch(
                from.schema(),
                to.schema(),
                (before, after) ->
                        field(from, before).fieldId() == field(to, after).fieldId());
    }

    private static Types.NestedField field(IcebergVersion version, String name) {
        return version.icebergSchema().asStruct().field(name);
    }

    @Override
    public ColumnMatch columns() {
        return columns;
    }

    @Override
    public Optional<Field> rowId() {
        Field id =
                FromIceberg.schema(List.of(MetadataColumns.ROW_ID)).getFields().getFirst();
        return Optional.of(id)
                .filter(_ -> TableUtil.supportsRowLineage(table)
                        && Stream.of(from, to)
                                .allMatch(version ->
                                        version.icebergSchema().asStruct().field(id.getName()) == null
                                                && (version.version() == 0
                                                        || version.table()
                                                                        .snapshot(version.version())
                                                                        .firstRowId()
                                                                != null)));
    }

    /// The columns that tell which rows are the same.
    private List<String> identity() {
        List<String> keys = to.columns().stream()
                .filter(field -> to.icebergSchema().identifierFieldIds().contains(field.fieldId()))
                .map(Types.NestedField::name)
                .filter(name -> columns.sourceOf(name).isPresent())
                .toList();
        return rowId().map(id -> List.of(id.getName()))
                .orElse(keys.size() == to.icebergSchema().identifierFieldIds().size() ? keys : List.of());
    }

    @Override
    public boolean tellsUpdates() {
        return !identity().isEmpty();
    }

    @Override
    public Matching match(Selection selection, @Nullable LongPredicate followed, Execution execution) {
        boolean alike = Stream.concat(selection.read().stream(), identity().stream())
                .allMatch(name -> to.icebergSchema().asStruct().field(name) == null || readsAlike(name));
        Unshared.Parts earlier = partsOf(from);
        Unshared direct = Unshared.of(earlier, partsOf(to), _ -> alike, execution);
        Unshared unshared =
                alike && followed == null ? withoutRewrites(direct, execution).orElse(direct) : direct;

        // The earlier parts come first, so that their rows have the same addresses in every diff from there.
        var numbered = new LinkedHashMap<Long, SourceVersion.Part>();
        Stream.of(
                        earlier.parts().stream(),
                        unshared.leaving().stream().map(Split::part),
                        unshared.arriving().stream().map(Split::part))
                .forEach(parts -> parts.sorted(Comparator.comparingLong(SourceVersion.Part::id))
                        .forEachOrdered(part -> numbered.putIfAbsent(part.id(), part)));
        var numbers = new HashMap<Long, Long>();
        numbered.keySet().forEach(id -> numbers.put(id, (long) numbers.size()));
        ToLongFunction<SourceVersion.Part> number = part -> requireNonNull(numbers.get(part.id()));

        var after = new IcebergRows(to, List.copyOf(numbered.values()));
        VersionRows before = alike
                ? after
                : new ProjectedRows(new IcebergRows(from, after.parts()), after, columns, rowId().orElse(null));
        return new ValueMatcher(selection, identity(), followed, execution)
                .match(new Matching(
                        before,
                        after,
                        Places.of(unshared.leaving(), number),
                        List.of(),
                        Places.of(unshared.arriving(), number),
                        0));
    }

    private static Unshared.Parts partsOf(IcebergVersion version) {
        return new Unshared.Parts(version, version.parts(List.of()));
    }

    /// Whether the earlier snapshot's files, read with a column of the later one, give the values that they had.
    private boolean readsAlike(String name) {
        Types.NestedField column = field(to, name);
        Optional<Field> source = columns.sourceOf(name);
        if (source.isPresent() && field(from, source.get().getName()).fieldId() != column.fieldId()) {
            return false;
        }
        Map<Integer, String> known = TypeUtil.indexNameById(Types.StructType.of(
                source.map(was -> field(from, was.getName())).stream().toList()));
        int highest = table.schemas().values().stream()
                .filter(schema -> schema.schemaId() <= from.icebergSchema().schemaId())
                .mapToInt(schema -> schema.highestFieldId())
                .max()
                .orElse(0);
        return TypeUtil.indexById(Types.StructType.of(column)).values().stream()
                .allMatch(field -> known.containsKey(field.fieldId())
                        || (field.fieldId() > highest && field.initialDefault() == null));
    }

    /// The rows that left and arrived between the snapshots that only rewrote files, if those are fewer. A row that is
    /// among both is then matched with itself.
    private Optional<Unshared> withoutRewrites(Unshared direct, Execution execution) {
        if (direct.leaving().isEmpty() || direct.arriving().isEmpty()) {
            return Optional.empty();
        }
        // Each stretch as its last snapshot and the one before its first.
        var ends = new ArrayList<Long>();
        boolean rewritten = false;
        for (long id = to.version(); id != from.version(); ) {
            Snapshot snapshot = table.snapshot(id);
            if (snapshot == null || snapshot.parentId() == null) {
                return Optional.empty();
            }
            boolean rewrite = DataOperations.REPLACE.equals(snapshot.operation());
            if (rewrite == (ends.size() % 2 == 1)) {
                ends.add(id);
            }
            rewritten |= rewrite;
            id = snapshot.parentId();
        }
        if (ends.size() % 2 == 1) {
            ends.add(from.version());
        }
        if (!rewritten || direct.count() < (long) ends.size() / 2 * ROWS_FOR_A_STRETCH) {
            return Optional.empty();
        }
        var sum = new Unshared(new ArrayList<>(), new ArrayList<>());
        for (int i = 0; i < ends.size(); i += 2) {
            Unshared stretch =
                    Unshared.of(partsOf(to.at(ends.get(i + 1))), partsOf(to.at(ends.get(i))), _ -> true, execution);
            sum.leaving().addAll(stretch.leaving());
            sum.arriving().addAll(stretch.arriving());
        }
        return Optional.of(sum).filter(_ -> sum.count() < direct.count() && sum.growth() == direct.growth());
    }
}
