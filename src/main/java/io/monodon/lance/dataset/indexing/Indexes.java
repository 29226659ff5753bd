package io.monodon.lance.dataset.indexing;

import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.base.Progress;
import io.monodon.lance.dataset.Change;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.index.Coverage;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.IndexedColumn;
import io.monodon.lance.index.Segment;
import io.monodon.lance.proto.TableProto.IndexSegment;
import io.monodon.lance.proto.TransactionProto.CreateIndex;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.IndexUpkeep;
import io.monodon.lance.table.Snapshot;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/// Creates and drops indexes. Other writers are held up only for the commit, and until then the old index serves.
public final class Indexes {
    private static final int LONGEST_NAME = 255;

    private Indexes() {}

    /// Fails if the index cannot be built on this version. It reads no rows.
    public static IndexedColumn check(Snapshot snapshot, IndexRequest request) {
        snapshot.manifest().checkWritable();
        String name = request.name();
        if (name.isBlank() || name.length() > LONGEST_NAME || name.startsWith(IndexUpkeep.INTERNAL_PREFIX)) {
            throw ErrorCode.INVALID_INPUT.error("An index's name has 1 to %d characters and does not start with %s"
                    .formatted(LONGEST_NAME, IndexUpkeep.INTERNAL_PREFIX));
        }
        IndexedColumn column = IndexedColumn.named(request.column(), snapshot.schema());
        IndexBuilders.of(request.kind()).check(request, column);
        for (Segment segment : segments(snapshot, name)) {
            if (segment.column().field().id() != column.field().id()) {
                throw ErrorCode.INDEX_EXISTS.error("Index '%s' already exists on the column '%s'"
                        .formatted(name, segment.column().name()));
            }
        }
        return column;
    }

    /// Names a request that has no name: `<column>_idx`, or `<column>_<kind>_idx` if that belongs to an index that
    /// the new one does not supersede.
    ///
    /// @param building the requests that have not been committed yet
    public static IndexRequest named(Snapshot snapshot, IndexRequest request, List<IndexRequest> building) {
        if (!request.name().isEmpty()) {
            return request;
        }
        IndexedColumn column = IndexedColumn.named(request.column(), snapshot.schema());
        List<String> names =
                usualNames(request.column().contains("`") ? column.name() : request.column(), request.kind());
        Function<String, List<Boolean>> superseded = name -> Stream.concat(
                        segments(snapshot, name).stream()
                                .map(segment -> segment.column().equals(column)
                                        && IndexBuilders.recover(segment)
                                                .filter(old -> request.kind().supersedes(old.kind()))
                                                .isPresent()),
                        building.stream()
                                .filter(other -> other.name().equals(name))
                                .map(other -> request.kind().supersedes(other.kind())))
                .toList();
        // The name of an index to replace comes before one that is free.
        return names.stream()
                .filter(name -> !superseded.apply(name).contains(false))
                .min(Comparator.comparing(name -> superseded.apply(name).isEmpty()))
                .map(name -> new IndexRequest(name, request.column(), request.kind(), request.parameters()))
                .orElseThrow(() -> ErrorCode.INDEX_EXISTS.error(
                        "Other indexes have the names " + names + "; give this one a 'name'"));
    }

    private static List<String> usualNames(String column, IndexKind kind) {
        String family = kind.isVector() ? "vector" : kind.name().toLowerCase(Locale.ROOT);
        return List.of(column + "_idx", column + "_" + family + "_idx");
    }

    /// Whether a client may wait for a build under this name. One that named none expects `<column>_idx`.
    public static boolean isAwaitedAs(IndexRequest request, String name) {
        return request.name().equals(name)
                || usualNames(request.column(), request.kind()).equals(List.of(name, request.name()));
    }

    /// Builds an index over the newest version's rows, in place of any of that name.
    public static Snapshot create(Dataset dataset, IndexRequest request, Execution execution, Progress progress) {
        Snapshot read = dataset.latest();
        IndexedColumn column = check(read, request);
        var segment = NewSegment.build(request, read, read.fragments(), List.of(), execution, progress);
        return segment.commit(dataset, latest -> Optional.of(replacedBy(request, column, latest)));
    }

    /// The segments that a finished build of a whole index takes the place of.
    static List<Segment> replacedBy(IndexRequest request, IndexedColumn column, Snapshot latest) {
        LanceField now = check(latest, request).field();
        if (now.id() != column.field().id()
                || !now.logicalType().equals(column.field().logicalType())) {
            throw ErrorCode.CONFLICT.error("Column '" + column.name() + "' changed while it was being indexed");
        }
        return segments(latest, request.name());
    }

    /// Removes an index from the newest version. Its files stay for the versions before.
    public static Snapshot drop(Dataset dataset, String name, Cancellation cancellation) {
        return dataset.change(cancellation, latest -> {
            List<Segment> segments = segments(latest, name);
            if (segments.isEmpty()) {
                throw notFound(name);
            }
            return replacing(segments, List.of());
        });
    }

    /// Loads an index into the cache, as far as it fits. One that no search here would use is left alone.
    public static void prewarm(Snapshot snapshot, String name, Execution execution) {
        List<Segment> segments = segments(snapshot, name);
        if (segments.isEmpty()) {
            throw notFound(name);
        }
        for (Segment segment : Coverage.of(snapshot, segments).segments()) {
            IndexBuilders.recover(segment)
                    .ifPresent(request -> IndexBuilders.of(request.kind()).prewarm(segment, execution));
        }
    }

    /// The segments of one index, or none.
    public static List<Segment> segments(Snapshot snapshot, String name) {
        return Segment.all(snapshot).stream()
                .filter(segment -> segment.name().equals(name))
                .toList();
    }

    /// The size of all the indexes' files.
    public static long byteSize(Snapshot snapshot) {
        return Segment.all(snapshot).stream().mapToLong(Segment::byteSize).sum();
    }

    public static List<String> names(Snapshot snapshot) {
        return Segment.all(snapshot).stream()
                .map(Segment::name)
                .distinct()
                .sorted()
                .toList();
    }

    static Optional<Change> replacing(List<Segment> removed, List<IndexSegment> added) {
        var change = CreateIndex.newBuilder().addAllAdded(added);
        removed.forEach(segment -> change.addRemoved(segment.stored()));
        return Change.of(Transaction.newBuilder().setCreateIndex(change));
    }

    public static MonodonException notFound(String name) {
        return ErrorCode.INDEX_NOT_FOUND.error("Index '" + name + "' does not exist");
    }
}
