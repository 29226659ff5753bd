package io.monodon.lance.index.scalar;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.Batch;
import io.monodon.arrow.RowRanges;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.file.FileReader;
import io.monodon.lance.file.FileWriter;
import io.monodon.lance.index.Coverage;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.IndexedColumn;
import io.monodon.lance.index.Segment;
import io.monodon.lance.index.SegmentBuild;
import io.monodon.lance.table.TableFragment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// A kind of index with one file, in which a row sums up a zone: consecutive rows of a fragment. It tells where a
/// value cannot be. Zones are named by address, also in a table with stable row ids.
abstract class ZoneIndex<S> extends ScalarIndex {
    static final int ZONE_ROWS = 8_192;

    private static final List<Field> BOUNDS = Stream.of("fragment_id", "zone_start", "zone_length")
            .map(name -> Field.notNullable(name, new ArrowType.Int(64, false)))
            .toList();
    private static final int BYTES_PER_READ = 4 << 20;
    private static final int ZONES_PER_READ = 4_096;

    private final String fileName;

    ZoneIndex(IndexKind kind, String detailsType, String fileName) {
        super(kind, detailsType, 0);
        this.fileName = fileName;
    }

    /// Some rows of a vector, from `from` up to and without `to`.
    record Run(int from, int to) {}

    /// The columns that sum up a zone.
    abstract List<Field> fields(Field key);

    /// The parameters with their defaults filled in, by their keys in the file's metadata. Fails if one is wrong.
    abstract Map<String, String> metadata(IndexRequest request);

    /// The metadata key of each parameter.
    abstract Map<String, String> metadataKeys();

    abstract int zoneRows(IndexRequest request);

    /// A row of [#fields] for each run.
    abstract Batch summarize(Slots values, List<Run> runs, SegmentBuild build);

    /// Copies to the heap a row of [#fields], which sums up a zone of this length.
    abstract S summary(List<Slots> columns, int row, long length);

    /// Whether a zone may hold one of the keys. Null if this kind cannot tell for any zone.
    abstract @Nullable Predicate<S> mayHold(KeyRanges wanted, Field key);

    @Override
    public void check(IndexRequest request, IndexedColumn column) {
        super.check(request, column);
        metadata(request);
    }

    @Override
    final Map<String, String> parameters(Segment segment) {
        try (FileReader file = segment.open(fileName)) {
            var parameters = new HashMap<String, String>();
            metadataKeys()
                    .forEach((parameter, key) -> parameters.compute(
                            parameter, (_, _) -> file.schema().metadata().get(key)));
            return parameters;
        }
    }

    private List<Field> columns(Field key) {
        return Stream.concat(BOUNDS.stream(), fields(key).stream()).toList();
    }

    /// A zone also ends with the batch that it was read in.
    @Override
    final void write(SegmentBuild build) {
        int zoneRows = zoneRows(build.request());
        BufferAllocator allocator = build.execution().allocator();
        List<Field> fields = columns(keyField(build.column(), ""));
        LongConsumer progress = progress(build, 1);
        try (FileWriter writer = build.create(fileName, new Schema(fields))) {
            metadata(build.request()).forEach(writer::putMetadata);
            build.forEachRows((values, fragment, rows) -> {
                long[] offsets = rows.stream().toArray();
                List<Run> runs = IntStream.range(0, Math.ceilDiv(offsets.length, zoneRows))
                        .mapToObj(zone ->
                                new Run(zone * zoneRows, (int) Math.min(offsets.length, (zone + 1L) * zoneRows)))
                        .toList();
                try (Batch summaries = summarize(new Slots(values), runs, build)) {
                    IntToLongFunction start = zone -> offsets[runs.get(zone).from()];
                    IntToLongFunction length = zone -> offsets[runs.get(zone).to() - 1] + 1 - start.applyAsLong(zone);
                    writer.write(runs.size(), column -> switch (column) {
                        case 0 -> Vectors.integers(fields.get(column), runs.size(), _ -> fragment.id(), allocator);
                        case 1 -> Vectors.integers(fields.get(column), runs.size(), start, allocator);
                        case 2 -> Vectors.integers(fields.get(column), runs.size(), length, allocator);
                        default ->
                            Vectors.share(summaries.column(column - BOUNDS.size()), fields.get(column), allocator);
                    });
                }
                progress.accept(offsets.length);
            });
            writer.finish();
        }
    }

    private record Zone<S>(long fragmentId, long start, long length, S summary) {}

    private record Zones<S>(List<Zone<S>> zones, long bytes) {}

    /// The addresses in an index's zones that hold none of the keys. Null if it cannot tell.
    final @Nullable RowIdSet ruleOut(Coverage index, KeyRanges wanted, Execution execution) {
        Field key = requireNonNull(keyType(index.segments().getFirst().column().field()));
        Predicate<S> mayHold = mayHold(wanted, key);
        if (mayHold == null) {
            return null;
        }
        var ruledOut = new RowIdSet();
        for (Segment segment : index.segments()) {
            forEachZone(segment, key, execution, zone -> {
                TableFragment fragment = segment.snapshot().manifest().findFragment(zone.fragmentId());
                if (fragment != null && segment.covers(fragment) && !mayHold.test(zone.summary())) {
                    ruledOut.addRange(zone.fragmentId(), zone.start(), zone.start() + zone.length());
                }
            });
        }
        return ruledOut;
    }

    private void forEachZone(Segment segment, Field key, Execution execution, Consumer<Zone<S>> action) {
        try (FileReader file = segment.open(fileName)) {
            long bytesPerZone = file.schema().fields().stream()
                    .mapToLong(field -> file.column(field.name()).bytesPerRow())
                    .sum();
            int step = Math.clamp(BYTES_PER_READ / Math.max(1, bytesPerZone), 1, ZONES_PER_READ);
            for (long start = 0; start < file.rowCount(); start += step) {
                execution.cancellation().check();
                RowRanges rows = RowRanges.of(start, Math.min(file.rowCount(), start + step));
                @SuppressWarnings("unchecked") // Only this kind reads the segment.
                Zones<S> some = segment.cached(
                        start, Zones.class, () -> load(segment, file, key, rows, execution), loaded -> loaded.bytes());
                some.zones().forEach(action);
            }
        }
    }

    private Zones<S> load(Segment segment, FileReader file, Field key, RowRanges rows, Execution execution) {
        try (Batch batch = read(file, columns(key), rows, execution)) {
            List<Slots> columns = batch.slots();
            var zones = new ArrayList<Zone<S>>();
            for (int row = 0; row < batch.rowCount(); row++) {
                long start = columns.get(1).integer(row);
                long length = columns.get(2).integer(row);
                if (start < 0 || length < 0 || length > Integer.MAX_VALUE - start) {
                    throw ErrorCode.DAMAGED_FILE.error(
                            "Index '" + segment.name() + "' has a zone outside any fragment");
                }
                S summary = summary(columns.subList(BOUNDS.size(), columns.size()), row, length);
                zones.add(new Zone<>(columns.get(0).integer(row), start, length, summary));
            }
            return new Zones<>(zones, batch.byteSize() + 192L * zones.size());
        }
    }
}
