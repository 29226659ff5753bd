package io.monodon.lance.index;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.file.FileReader;
import io.monodon.lance.proto.TableProto.IndexFile;
import io.monodon.lance.proto.TableProto.IndexSegment;
import io.monodon.lance.table.IndexUpkeep;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableFiles;
import io.monodon.lance.table.TableFragment;
import io.monodon.lance.table.rowids.RowAddress;
import io.monodon.lance.table.rowids.Runs;
import io.monodon.storage.ObjectStore;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// One segment of an index, as one version of a table sees it.
public final class Segment {
    private static final String FRAGMENT_REUSE = "__lance_frag_reuse";

    private final Snapshot snapshot;
    private final IndexSegment stored;
    private final RoaringBitmap coverage;

    private Segment(Snapshot snapshot, IndexSegment stored) {
        this.snapshot = snapshot;
        this.stored = stored;
        // A compaction that put off its remapping leaves older segments with addresses that no longer hold. A
        // tagged record of those, which has a format version, may apply to any segment.
        boolean stale = snapshot.manifest().indexes().stream()
                .anyMatch(other -> other.getName().equals(FRAGMENT_REUSE)
                        && (other.getFormatVersion() > 0 || other.getTableVersion() >= stored.getTableVersion()));
        coverage = stale ? new RoaringBitmap() : IndexUpkeep.coverage(stored);
    }

    /// The segments of all the users' indexes.
    public static List<Segment> all(Snapshot snapshot) {
        return snapshot.manifest().indexes().stream()
                .filter(stored -> !IndexUpkeep.isInternal(stored))
                .map(stored -> new Segment(snapshot, stored))
                .toList();
    }

    public Snapshot snapshot() {
        return snapshot;
    }

    public IndexSegment stored() {
        return stored;
    }

    public String name() {
        return stored.getName();
    }

    public UUID uuid() {
        return uuidOf(stored);
    }

    public static UUID uuidOf(IndexSegment stored) {
        ByteBuffer bytes = stored.getUuid().getValue().asReadOnlyByteBuffer();
        if (bytes.remaining() != 2 * Long.BYTES) {
            throw ErrorCode.DAMAGED_FILE.error("Index '" + stored.getName() + "' has no valid UUID");
        }
        return new UUID(bytes.getLong(), bytes.getLong());
    }

    public IndexedColumn column() {
        return stored.getFieldIdsList().stream()
                .findFirst()
                .flatMap(id -> IndexedColumn.withId(id, snapshot.schema()))
                .orElseThrow(() -> ErrorCode.DAMAGED_FILE.error("Index '" + name() + "' is on no column of the table"));
    }

    /// As [IndexUpkeep#detailsType].
    public String detailsType() {
        return IndexUpkeep.detailsType(stored);
    }

    /// Whether this field is its only key. It may hold the values of others too.
    public boolean isOn(int fieldId) {
        return stored.getFieldIdsCount() - stored.getCoveringFieldIdsCount() == 1 && stored.getFieldIds(0) == fieldId;
    }

    /// Whether its entries are stable row ids, and not addresses.
    private boolean holdsStableIds() {
        return snapshot.manifest().stableRowIds() && !IndexUpkeep.holdsAddresses(stored);
    }

    public boolean covers(TableFragment fragment) {
        return coverage.contains((int) fragment.id());
    }

    /// The version's fragments for whose rows this segment answers.
    public List<TableFragment> fragments() {
        return snapshot.fragments().stream().filter(this::covers).toList();
    }

    /// Whether it may have entries, now outdated, for the `_rowid`s of a fragment that it does not cover. If they
    /// are addresses, that takes a rewrite in place, which adds a file to the fragment or leaves a gap in the
    /// coverage.
    public boolean mayHoldRowsOf(TableFragment fragment) {
        return holdsStableIds()
                ? snapshot.oldestVersion(fragment) <= stored.getTableVersion()
                : fragment.stored().getFilesCount() > 1 || coverage.nextValue((int) fragment.id()) >= 0;
    }

    public long liveRows() {
        return fragments().stream().mapToLong(TableFragment::liveRows).sum();
    }

    /// What its entries for the live rows that it answers for would be.
    public long[] liveEntries() {
        LongStream.Builder entries = LongStream.builder();
        for (TableFragment fragment : fragments()) {
            Runs ids = holdsStableIds() ? snapshot.rowIds(fragment) : null;
            for (int offset : snapshot.live(fragment).toArray()) {
                entries.add(ids == null ? RowAddress.of(fragment.id(), offset) : ids.get(offset));
            }
        }
        return entries.build().toArray();
    }

    /// The size of its files, as far as their writer recorded it.
    public long byteSize() {
        return stored.getFilesList().stream().mapToLong(IndexFile::getSize).sum();
    }

    public ObjectStore folder() {
        return snapshot.files()
                .folder(TableFiles.INDEXES, snapshot.manifest(), stored.hasBaseId(), stored.getBaseId())
                .child(uuid().toString());
    }

    /// One of its files, from the cache. The caller closes it.
    public FileReader open(String file) {
        long size = stored.getFilesList().stream()
                .filter(known -> known.getPath().equals(file))
                .mapToLong(IndexFile::getSize)
                .findFirst()
                .orElse(0);
        return snapshot.files().cache().reader(folder(), file, size);
    }

    /// Something decoded from its files, kept in the cache under `part`. It must lie on the heap, and must not depend
    /// on the version. Requests share it.
    public <T> T cached(Object part, Class<T> type, Supplier<T> load, ToLongFunction<T> bytes) {
        return snapshot.files().cache().decoded(new Key(folder().location(), part), type, load, bytes);
    }

    /// What [#cached] would give without loading.
    public <T> @Nullable T findCached(Object part, Class<T> type) {
        return snapshot.files().cache().find(new Key(folder().location(), part), type);
    }

    /// Null if another writer's files are in a layout that we do not read.
    public static <T> @Nullable T ifReadable(Supplier<@Nullable T> reading) {
        try {
            return reading.get();
        } catch (MonodonException e) {
            if (e.code() == ErrorCode.UNSUPPORTED) {
                return null;
            }
            throw e;
        }
    }

    /// The address of the row of each entry that the segment gave. It is [RowAddress#NONE] for a row that has
    /// been deleted, or that now lies in a fragment for which the segment does not answer.
    public long[] addressesOf(long[] rowIds) {
        return holdsStableIds() ? current(snapshot.addressesOf(rowIds)) : current(rowIds.clone());
    }

    private long[] current(long[] addresses) {
        long fragmentId = RowAddress.NONE;
        int rows = 0;
        var deleted = new RoaringBitmap();
        for (int i = 0; i < addresses.length; i++) {
            if (RowAddress.fragmentId(addresses[i]) != fragmentId) {
                fragmentId = RowAddress.fragmentId(addresses[i]);
                TableFragment fragment = snapshot.manifest().findFragment(fragmentId);
                rows = 0;
                if (fragment != null && covers(fragment)) {
                    rows = fragment.physicalRows();
                    deleted = snapshot.deletions(fragment);
                }
            }
            int offset = RowAddress.offset(addresses[i]);
            if (offset < 0 || offset >= rows || deleted.contains(offset)) {
                addresses[i] = RowAddress.NONE;
            }
        }
        return addresses;
    }

    private record Key(String folder, Object part) {}
}
