package io.monodon.maintenance;

import io.monodon.base.Execution;
import io.monodon.derive.source.RecordFingerprints;
import io.monodon.derive.source.SourceVersion;
import io.monodon.derive.source.StoredVersion;
import io.monodon.iceberg.ToIceberg;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.stream.LongStream;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.iceberg.types.Types;
import org.roaringbitmap.RoaringBitmap;

/// Digests of some columns of all the rows that a table has kept, which are the same in a copy of either format.
final class RowDigests {
    enum Fate {
        STAYS,
        GOES,
        UNKNOWN
    }

    private final long[] present;
    private final long[] erased;
    private final long[] past;

    private RowDigests(LongStream present, LongStream erased, LongStream past) {
        this.present = present.sorted().toArray();
        this.erased = erased.sorted().toArray();
        this.past = past.sorted().toArray();
    }

    interface Sink {
        void add(int position, long digest);
    }

    static RowDigests of(RowTrace.Source source, List<String> columns, Execution execution) {
        LongStream.Builder present = LongStream.builder();
        LongStream.Builder erased = LongStream.builder();
        LongStream.Builder past = LongStream.builder();
        var seen = new HashSet<Object>();
        Iterator<StoredVersion> versions = source.history().get().iterator();
        for (boolean newest = true; versions.hasNext(); newest = false) {
            StoredVersion version = versions.next();
            for (SourceVersion.Part part : version.parts(List.of())) {
                if (RowTrace.has(version, columns) && seen.add(version.contentOf(part))) {
                    RowTrace.Marks marks = source.trace().of(version, part);
                    RoaringBitmap live = newest ? version.live(part, execution) : new RoaringBitmap();
                    forEach(version, part, columns, execution, (position, digest) -> {
                        if (!marks.unknown().contains(position)) {
                            (marks.erased().contains(position) ? erased : live.contains(position) ? present : past)
                                    .add(digest);
                        }
                    });
                }
            }
        }
        return new RowDigests(present.build(), erased.build(), past.build());
    }

    /// What becomes of a copy with these values. If a row that stays has them too, they tell nothing of an erased one.
    Fate fateOf(long digest) {
        if (Arrays.binarySearch(present, digest) >= 0) {
            return Fate.STAYS;
        }
        if (Arrays.binarySearch(erased, digest) >= 0) {
            return Fate.GOES;
        }
        return Arrays.binarySearch(past, digest) >= 0 ? Fate.STAYS : Fate.UNKNOWN;
    }

    /// Digests each row of a part, deleted or not, as an export would store it.
    static void forEach(
            StoredVersion version, SourceVersion.Part part, List<String> columns, Execution execution, Sink sink) {
        var schema =
                new Schema(columns.stream().map(version.schema()::findField).toList());
        Types.StructType type = ToIceberg.struct(schema);
        var converter = new ToIceberg(true);
        version.readAll(version.undeleted(part), columns, execution, (positions, rows) -> {
            PrimitiveIterator.OfInt next = Arrays.stream(positions).iterator();
            converter.forEach(schema, rows, type, execution, row -> {
                long digest = RecordFingerprints.of(type, row);
                sink.add(next.nextInt(), digest);
            });
        });
    }
}
