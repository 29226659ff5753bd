package io.monodon.lance.table;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.RowRanges;
import io.monodon.base.ErrorCode;
import io.monodon.lance.expr.rules.Restriction;
import io.monodon.lance.proto.TableProto.DataFile;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.rowids.RowAddress;
import io.monodon.lance.table.rowids.Runs;
import io.monodon.storage.ObjectStore;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/// One pinned version of a table, with the means to read its files. It holds nothing that needs closing.
public record Snapshot(TableFiles files, Manifest manifest) {
    public long version() {
        return manifest.version();
    }

    public LanceSchema schema() {
        return manifest.schema();
    }

    public LanceField field(String name) {
        return schema().find(name)
                .orElseThrow(() -> ErrorCode.COLUMN_NOT_FOUND.error("The table has no column '" + name + "'"));
    }

    /// The version as queries show it, with a descriptor in place of each blob. It is for reading only.
    public Snapshot describingBlobs() {
        return new Snapshot(files, manifest.describingBlobs());
    }

    public List<TableFragment> fragments() {
        return manifest.fragments();
    }

    /// A fragment that this version is known to have.
    public TableFragment fragment(long id) {
        return requireNonNull(manifest.findFragment(id));
    }

    /// One fragment alone, without indexes. It is for reading only.
    public Snapshot only(Fragment fragment) {
        return new Snapshot(files, manifest.only(fragment));
    }

    /// Some of its fragments, in order, with its indexes. It is for reading only.
    public Snapshot with(List<TableFragment> some) {
        return new Snapshot(files, manifest.with(some));
    }

    /// What a caller's rules leave of it: fewer columns and indexes, and these fragments. It is for reading only.
    public Snapshot restricted(Restriction rules, List<TableFragment> visible) {
        return new Snapshot(files, manifest.restricted(rules, visible));
    }

    /// Null unless it is [#restricted].
    public @Nullable Restriction restriction() {
        Manifest.Restricted restricted = manifest.restricted();
        return restricted == null ? null : restricted.rules();
    }

    /// The version without any restriction.
    public Snapshot whole() {
        Manifest.Restricted restricted = manifest.restricted();
        return restricted == null ? this : new Snapshot(files, restricted.whole());
    }

    public boolean isMasked(String column) {
        Restriction rules = restriction();
        return rules != null && rules.isMasked(column);
    }

    /// Fails if a top-level column is masked, for work that needs its stored values.
    public void checkClear(String column) {
        if (isMasked(column)) {
            throw ErrorCode.FORBIDDEN.error(
                    "Column '" + column + "' is masked for you, so you can only select and filter it");
        }
    }

    public long rowCount() {
        return manifest.rowCount();
    }

    public FragmentReader open(TableFragment fragment) {
        return new FragmentReader(this, fragment);
    }

    /// The offsets of a fragment's deleted rows. The bitmap is shared: do not change it.
    public RoaringBitmap deletions(TableFragment fragment) {
        RoaringBitmap hidden = fragment.hidden();
        return hidden != null ? hidden : DeletionFiles.read(this, fragment.stored());
    }

    /// The offsets of the rows that are not deleted.
    public RoaringBitmap live(TableFragment fragment) {
        return RoaringBitmap.flip(deletions(fragment), 0L, fragment.physicalRows());
    }

    /// The rows of a fragment from `start` up to `end` that are not deleted.
    public RowRanges liveRows(TableFragment fragment, long start, long end) {
        var rows = new RowRanges.Builder();
        long next = start;
        for (int hole : deletions(fragment).selectRange(start, end)) {
            rows.add(next, hole);
            next = hole + 1L;
        }
        return rows.add(next, end).build();
    }

    /// The `_rowid` at each of a fragment's offsets. Without stable row ids, that is the row's address.
    public Runs rowIds(TableFragment fragment) {
        return fragment.rowIds(() -> SpilledLineage.ROW_IDS.read(this, fragment));
    }

    /// Reports each of the ascending `ids` that a fragment holds, deleted or not.
    public void find(TableFragment fragment, long[] ids, TableFragment.Hit hit) {
        var _ = rowIds(fragment);
        fragment.find(ids, hit);
    }

    /// The version that made each of a fragment's rows.
    public Runs createdAt(TableFragment fragment) {
        return fragment.stored().hasSpilledCreatedAt()
                ? SpilledLineage.CREATED_AT.read(this, fragment)
                : LineageFile.versions(this, fragment, LineageFile.Event.CREATED);
    }

    /// The version that last changed each of a fragment's rows.
    public Runs updatedAt(TableFragment fragment) {
        return fragment.stored().hasSpilledUpdatedAt()
                ? SpilledLineage.UPDATED_AT.read(this, fragment)
                : LineageFile.versions(this, fragment, LineageFile.Event.UPDATED);
    }

    /// The least version that made one of a fragment's rows.
    public long oldestVersion(TableFragment fragment) {
        return fragment.stored().hasSpilledCreatedAt()
                ? createdAt(fragment).least()
                : LineageFile.oldestVersion(this, fragment);
    }

    /// How many of a fragment's deleted rows never held values, but only keep its ids in ranges.
    public long blankRows(TableFragment fragment) {
        int deleted = fragment.physicalRows() - fragment.liveRows();
        return deleted == 0 ? 0 : Math.min(deleted, LineageFile.blankRows(this, fragment));
    }

    /// The folder that holds a data file and its blobs.
    public ObjectStore folderOf(DataFile file) {
        return files.folder(TableFiles.DATA, manifest, file.hasBaseId(), file.getBaseId());
    }

    /// The folders outside the table that its base paths name. Fails if the caller may not reach one.
    public List<ObjectStore> outsideFolders() {
        return manifest.stored().getBasePathsList().stream()
                .map(files::open)
                .filter(folder ->
                        !(folder.location() + "/").startsWith(files.root().location() + "/"))
                .toList();
    }

    /// Whether a fragment's rows lie in another table's folder. Fails if they do and the caller may not read it.
    public boolean isBorrowed(TableFragment fragment) {
        return fragment.stored().getFilesList().stream()
                .filter(DataFile::hasBaseId)
                .anyMatch(file ->
                        !folderOf(file).location().startsWith(files.root().location() + "/"));
    }

    /// The address of the live row with each `_rowid`, or [RowAddress#NONE]. The ids may repeat and be in any order.
    public long[] addressesOf(long[] rowIds) {
        long[] sorted = rowIds.clone();
        Arrays.sort(sorted);
        var found = new long[sorted.length];
        Arrays.fill(found, RowAddress.NONE);
        for (TableFragment fragment : fragments()) {
            // An updated row keeps its id, so its deleted earlier copy matches too.
            var deleted = new RoaringBitmap[1];
            find(fragment, sorted, (position, offset) -> {
                if (deleted[0] == null) {
                    deleted[0] = deletions(fragment);
                }
                if (!deleted[0].contains(offset)) {
                    found[position] = RowAddress.of(fragment.id(), offset);
                }
            });
        }
        if (Arrays.equals(sorted, rowIds)) {
            return found;
        }
        return Arrays.stream(rowIds)
                .map(id -> found[Arrays.binarySearch(sorted, id)])
                .toArray();
    }
}
