package io.monodon.lance.index.scalar;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.arrow.value.Ordering;
import io.monodon.arrow.value.ValueReader;
import io.monodon.base.Workers;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.SegmentBuild;
import java.lang.foreign.ValueLayout;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Lance's zone map: each zone's least and greatest value, and its counts of nulls and NaNs.
final class ZoneMapIndex extends ZoneIndex<ZoneMapIndex.Extent> {
    private static final String ROWS = "rows_per_zone";
    private static final ArrowType COUNT = new ArrowType.Int(32, false);

    ZoneMapIndex() {
        super(IndexKind.ZONEMAP, "lance.table.ZoneMapIndexDetails", "zonemap.lance");
    }

    /// Version 1 only counts NaNs, and leaves them out of the bounds.
    @Override
    int newestVersion() {
        return 1;
    }

    /// @param least null, like `greatest`, when the file gives no bound
    record Extent(@Nullable Object least, @Nullable Object greatest, boolean nulls, boolean values) {}

    @Override
    List<Field> fields(Field key) {
        return List.of(
                Field.nullable("min", key.getType()),
                Field.nullable("max", key.getType()),
                Field.notNullable("null_count", COUNT),
                Field.notNullable("nan_count", COUNT));
    }

    @Override
    Map<String, String> metadata(IndexRequest request) {
        return Map.of(ROWS, Integer.toString(zoneRows(request)));
    }

    @Override
    Map<String, String> metadataKeys() {
        return Map.of(ROWS, ROWS);
    }

    @Override
    int zoneRows(IndexRequest request) {
        return request.findNumber(ROWS, 1, Integer.MAX_VALUE).orElse(ZONE_ROWS);
    }

    /// As in Lance, a NaN is never the least value, and is the greatest whatever its sign.
    @Override
    Batch summarize(Slots values, List<Run> runs, SegmentBuild build) {
        Field key = keyField(build.column(), "");
        Ordering.OfRows order = storedOrder(key).ordering();
        boolean real = key.getType() instanceof ArrowType.FloatingPoint;
        var least = new int[runs.size()];
        var greatest = new int[runs.size()];
        var nulls = new int[runs.size()];
        var nans = new int[runs.size()];
        Workers.forEach(runs.size(), zone -> {
            int low = -1;
            int high = -1;
            int nan = -1;
            for (int row = runs.get(zone).from(), to = runs.get(zone).to(); row < to; row++) {
                if (values.isNull(row)) {
                    nulls[zone]++;
                } else if (real && Double.isNaN(values.real(row))) {
                    nans[zone]++;
                    nan = row;
                } else {
                    low = low < 0 || order.compare(values, row, values, low) < 0 ? row : low;
                    high = high < 0 || order.compare(values, row, values, high) > 0 ? row : high;
                }
            }
            least[zone] = low;
            greatest[zone] = nan < 0 ? high : nan;
        });
        BufferAllocator allocator = build.execution().allocator();
        List<Field> fields = fields(key);
        return Batches.build(fields.size(), runs.size(), column -> switch (column) {
            case 0 -> Vectors.take(values.vector(), least, allocator);
            case 1 -> withPositiveNans(Vectors.take(values.vector(), greatest, allocator), nans);
            default ->
                Vectors.integers(
                        fields.get(column), runs.size(), zone -> (column == 2 ? nulls : nans)[zone], allocator);
        });
    }

    private static FieldVector withPositiveNans(FieldVector greatest, int[] nans) {
        var slots = new Slots(greatest);
        for (int zone = 0; zone < nans.length; zone++) {
            if (nans[zone] > 0) {
                slots.data().set(ValueLayout.JAVA_BYTE, slots.start(zone + 1) - 1, Byte.MAX_VALUE);
            }
        }
        return greatest;
    }

    @Override
    Extent summary(List<Slots> columns, int row, long length) {
        Object least = ValueReader.value(columns.get(0), row);
        long nulls = columns.get(2).integer(row);
        return new Extent(
                // Earlier releases took a NaN with the sign bit for the least value.
                least instanceof Double real && real.isNaN() ? null : least,
                columns.get(3).integer(row) > 0 ? (Object) Double.NaN : ValueReader.value(columns.get(1), row),
                nulls > 0,
                nulls < length);
    }

    @Override
    Predicate<Extent> mayHold(KeyRanges wanted, Field key) {
        return zone ->
                (zone.nulls() && wanted.nulls()) || (zone.values() && wanted.meets(zone.least(), zone.greatest()));
    }
}
