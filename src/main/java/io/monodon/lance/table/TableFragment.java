package io.monodon.lance.table;

import static io.monodon.base.Bisection.firstWhere;

import com.google.protobuf.ByteString;
import io.monodon.base.ErrorCode;
import io.monodon.lance.proto.TableProto.DataFile;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.rowids.RowAddress;
import io.monodon.lance.table.rowids.RunCodec;
import io.monodon.lance.table.rowids.Runs;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// A fragment as the manifest describes it. Versions that leave it unchanged share one instance, and with it the
/// decoded row ids.
public final class TableFragment {
    /// Marks a data file's column whose field now lies in a later file.
    public static final int REPLACED_FIELD = -2;

    private final Fragment stored;
    private final boolean stableRowIds;
    private final Decoded decoded;

    /// Null unless a caller's rules hide rows, and then those and the deleted ones.
    private final @Nullable RoaringBitmap hidden;

    private final int liveRows;

    private static final class Decoded {
        volatile @Nullable Runs rowIds;
        volatile @Nullable RowVersions created;
        volatile @Nullable RowVersions updated;
        volatile int @Nullable [] runsByFirstId;
        volatile @Nullable Map<Integer, Place> places;
    }

    TableFragment(Fragment stored, boolean stableRowIds) {
        this.stored = stored;
        this.stableRowIds = stableRowIds;
        long deleted = stored.getDeletions().getDeletedRows();
        if (deleted < 0
                || stored.getPhysicalRows() < deleted
                || stored.getPhysicalRows() > Integer.MAX_VALUE
                || stored.getId() >>> Integer.SIZE != 0) {
            throw ErrorCode.DAMAGED_FILE.error("Fragment %d has %d rows, of which %d are deleted"
                    .formatted(stored.getId(), stored.getPhysicalRows(), deleted));
        }
        decoded = new Decoded();
        hidden = null;
        liveRows = (int) (stored.getPhysicalRows() - deleted);
    }

    private TableFragment(TableFragment whole, RoaringBitmap hidden) {
        stored = whole.stored;
        stableRowIds = whole.stableRowIds;
        decoded = whole.decoded;
        this.hidden = hidden;
        liveRows = physicalRows() - hidden.getCardinality();
    }

    /// The fragment as if these rows were deleted, for reading only. They include those that are.
    public TableFragment without(RoaringBitmap rows) {
        return new TableFragment(this, rows);
    }

    @Nullable
    RoaringBitmap hidden() {
        return hidden;
    }

    public Fragment stored() {
        return stored;
    }

    public long id() {
        return stored.getId();
    }

    /// The rows in its data files, deleted ones included.
    public int physicalRows() {
        return (int) stored.getPhysicalRows();
    }

    /// The size of its data files, as far as their writers recorded it.
    public long byteSize() {
        return stored.getFilesList().stream().mapToLong(DataFile::getSize).sum();
    }

    public int liveRows() {
        return liveRows;
    }

    /// Its row ids, which `spilled` reads if the manifest does not hold them.
    Runs rowIds(Supplier<Runs> spilled) {
        if (decoded.rowIds == null && stored.hasSpilledRowIds()) {
            decoded.rowIds = whole(spilled.get());
        }
        return rowIds();
    }

    /// Its row ids, if they are in the manifest or have been read.
    Runs rowIds() {
        Runs ids = decoded.rowIds;
        if (ids == null) {
            ids = whole(
                    stableRowIds
                            ? RunCodec.decodeIds(stored.getRowIds())
                            : Runs.ofIds()
                                    .add(RowAddress.of(id(), 0), physicalRows())
                                    .build());
            decoded.rowIds = ids;
        }
        return ids;
    }

    /// The versions that made its rows. [Snapshot#createdAt] gives each row's.
    RowVersions created() {
        RowVersions known = decoded.created;
        if (known == null) {
            decoded.created = known = versions(stored.getCreatedAt());
        }
        return known;
    }

    /// The versions that last changed its rows. [Snapshot#updatedAt] gives each row's.
    public RowVersions updated() {
        RowVersions known = decoded.updated;
        if (known == null) {
            decoded.updated = known = versions(stored.getUpdatedAt());
        }
        return known;
    }

    /// What its row ids take in each manifest.
    public int idBytes() {
        return stored.getRowIds().size();
    }

    /// What its row versions take in each manifest.
    public int versionBytes() {
        return stored.getCreatedAt().size() + stored.getUpdatedAt().size();
    }

    /// A fragment whose files no longer count for these fields.
    static Fragment.Builder without(Fragment fragment, Set<Integer> fields) {
        Fragment.Builder rest = fragment.toBuilder();
        for (DataFile.Builder file : rest.getFilesBuilderList()) {
            for (int i = 0; i < file.getFieldIdsCount(); i++) {
                if (fields.contains(file.getFieldIds(i))) {
                    file.setFieldIds(i, REPLACED_FIELD);
                }
            }
        }
        return rest;
    }

    /// Whether a file has values of a field, which is otherwise null in every row.
    public boolean stores(LanceField field) {
        return field.flatten().anyMatch(member -> placeOf(member.id()) != null);
    }

    /// Which of the data files holds a field, and in which column.
    @Nullable
    Place placeOf(int fieldId) {
        Map<Integer, Place> known = decoded.places;
        if (known == null) {
            known = new HashMap<>();
            for (int index = 0; index < stored.getFilesCount(); index++) {
                DataFile file = stored.getFiles(index);
                for (int i = 0; i < Math.min(file.getFieldIdsCount(), file.getColumnsCount()); i++) {
                    if (file.getColumns(i) >= 0) {
                        known.put(file.getFieldIds(i), new Place(index, file.getColumns(i)));
                    }
                }
            }
            decoded.places = known;
        }
        return known.get(fieldId);
    }

    /// Reports each of the ascending `ids` that this fragment holds, deleted or not, in time that follows the smaller
    /// of the two. Spilled ids must have been read.
    void find(long[] ids, Hit hit) {
        Runs runs = rowIds();
        int[] order = runsByFirstId();
        int run = 0;
        int at = 0;
        while (run < order.length && at < ids.length) {
            long first = runs.first(order[run]);
            long id = ids[at];
            if (id < first) {
                at = firstWhere(at, ids.length, i -> ids[i] >= first);
            } else if (id - first < runs.length(order[run])) {
                hit.accept(at++, runs.start(order[run]) + (int) (id - first));
            } else {
                run = firstWhere(run, order.length, i -> runs.first(order[i]) + runs.length(order[i]) > id);
            }
        }
    }

    private int[] runsByFirstId() {
        int[] order = decoded.runsByFirstId;
        if (order == null) {
            Runs runs = rowIds();
            order = IntStream.range(0, runs.runCount())
                    .boxed()
                    .sorted(Comparator.comparingLong(runs::first))
                    .mapToInt(run -> run)
                    .toArray();
            decoded.runsByFirstId = order;
        }
        return order;
    }

    private RowVersions versions(ByteString bytes) {
        RowVersions versions = RowVersions.parse(bytes, physicalRows());
        whole(versions.runs());
        return versions;
    }

    private Runs whole(Runs runs) {
        if (runs.rowCount() != physicalRows()) {
            throw ErrorCode.DAMAGED_FILE.error("Fragment %d has %d rows, but the manifest describes %d"
                    .formatted(id(), physicalRows(), runs.rowCount()));
        }
        return runs;
    }

    record Place(int file, int column) {}

    public interface Hit {
        void accept(int position, int offset);
    }
}
