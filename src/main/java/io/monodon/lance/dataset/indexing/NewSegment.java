package io.monodon.lance.dataset.indexing;

import com.google.protobuf.ByteString;
import io.monodon.base.Execution;
import io.monodon.base.Progress;
import io.monodon.base.Rollback;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.index.IndexBuilder;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.IndexedColumn;
import io.monodon.lance.index.Segment;
import io.monodon.lance.index.SegmentBuild;
import io.monodon.lance.proto.TableProto.DataFile;
import io.monodon.lance.proto.TableProto.IndexFile;
import io.monodon.lance.proto.TableProto.IndexSegment;
import io.monodon.lance.proto.TableProto.StoredManifest;
import io.monodon.lance.proto.TableProto.Uuid;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.FragmentReader;
import io.monodon.lance.table.IndexUpkeep;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFiles;
import io.monodon.lance.table.TableFragment;
import io.monodon.storage.ObjectStore;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.roaringbitmap.RoaringBitmap;

/// A segment whose files are written, but which no version names yet.
record NewSegment(SegmentBuild build, IndexSegment.Builder entry, Progress progress) {
    static NewSegment build(
            IndexRequest request,
            Snapshot read,
            List<TableFragment> fragments,
            List<Segment> siblings,
            Execution execution,
            Progress progress) {
        UUID uuid = UUID.randomUUID();
        ObjectStore folder = read.files().store().child(TableFiles.INDEXES + "/" + uuid);
        IndexedColumn column = IndexedColumn.named(request.column(), read.schema());
        var build = new SegmentBuild(request, column, read, fragments, siblings, folder, execution, progress::report);
        try {
            IndexBuilder.Built built = IndexBuilders.of(request.kind()).build(build);
            ByteBuffer id = ByteBuffer.allocate(2 * Long.BYTES)
                    .putLong(uuid.getMostSignificantBits())
                    .putLong(uuid.getLeastSignificantBits());
            var entry = IndexSegment.newBuilder()
                    .setUuid(Uuid.newBuilder().setValue(ByteString.copyFrom(id.flip())))
                    .setName(request.name())
                    .addFieldIds(column.field().id())
                    .setTableVersion(read.version())
                    .setDetails(built.details())
                    .setFormatVersion(built.formatVersion())
                    .setCreatedAtMillis(System.currentTimeMillis());
            // A segment may declare covering fields without holding their values.
            siblings.stream()
                    .findFirst()
                    .map(sibling -> sibling.stored().getCoveringFieldIdsList())
                    .ifPresent(covering -> entry.addAllFieldIds(covering).addAllCoveringFieldIds(covering));
            folder.list("")
                    .forEach(file -> entry.addFiles(
                            IndexFile.newBuilder().setPath(file.path()).setSize(file.size())));
            return new NewSegment(build, entry, progress);
        } catch (RuntimeException e) {
            folder.deleteFolder("");
            throw e;
        }
    }

    /// Commits the segment in place of those that `replaced` picks from the newest version, or discards it if that
    /// gives nothing.
    Snapshot commit(Dataset dataset, Function<Snapshot, Optional<List<Segment>>> replaced) {
        try (var rollback = new Rollback(this::discard)) {
            return dataset.change(
                    build.execution().cancellation(),
                    rollback,
                    latest -> replaced.apply(latest).flatMap(removed -> {
                        IndexSegment added = IndexUpkeep.covering(
                                entry.build(), coverageIn(latest, build.snapshot(), build.column(), build.fragments()));
                        progress.beforeCommit();
                        return Indexes.replacing(removed, List.of(added));
                    }));
        }
    }

    void discard() {
        build.folder().deleteFolder("");
    }

    /// A fragment that has left the table stays in the coverage, by which readers know to mask its rows, unless its
    /// id could be given out again.
    static RoaringBitmap coverageIn(
            Snapshot latest, Snapshot read, IndexedColumn column, List<TableFragment> fragments) {
        StoredManifest manifest = latest.manifest().stored();
        var coverage = new RoaringBitmap();
        for (TableFragment indexed : fragments) {
            TableFragment now = latest.manifest().findFragment(indexed.id());
            if (now == null
                    ? manifest.hasMaxFragmentId() && indexed.id() <= Integer.toUnsignedLong(manifest.getMaxFragmentId())
                    : hasSameValues(column, read, indexed, latest, now)) {
                coverage.add((int) indexed.id());
            }
        }
        return coverage;
    }

    private static boolean hasSameValues(
            IndexedColumn column, Snapshot read, TableFragment indexed, Snapshot latest, TableFragment now) {
        try (FragmentReader before = read.open(indexed);
                FragmentReader after = latest.open(now)) {
            return indexed.physicalRows() == now.physicalRows()
                    && indexed.stored().getRowIds().equals(now.stored().getRowIds())
                    && column.path()
                            .getFirst()
                            .flatten()
                            .allMatch(field -> pathOf(before, field).equals(pathOf(after, field)))
                    // A restore can bring back rows that the build passed over.
                    && latest.deletions(now).contains(read.deletions(indexed));
        }
    }

    private static Optional<String> pathOf(FragmentReader fragment, LanceField field) {
        return Optional.ofNullable(fragment.fileOf(field.id())).map(DataFile::getPath);
    }
}
