package io.monodon.lance.table;

import com.google.protobuf.ByteString;
import com.google.protobuf.Timestamp;
import io.monodon.base.ErrorCode;
import io.monodon.lance.proto.SchemaProto.StoredField;
import io.monodon.lance.proto.TableProto.BasePath;
import io.monodon.lance.proto.TableProto.DataFile;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.proto.TableProto.IndexSegment;
import io.monodon.lance.proto.TableProto.StoredManifest;
import io.monodon.lance.proto.TransactionProto.Merge;
import io.monodon.lance.proto.TransactionProto.Overwrite;
import io.monodon.lance.proto.TransactionProto.ReplaceData;
import io.monodon.lance.proto.TransactionProto.Rewrite;
import io.monodon.lance.proto.TransactionProto.ShallowClone;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.proto.TransactionProto.Update;
import io.monodon.lance.table.rowids.RunCodec;
import io.monodon.lance.table.rowids.Runs;
import jakarta.ws.rs.DELETE;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/// Applies a transaction to a version, giving the next one. What it does not know in the manifest, it keeps.
public final class ManifestBuilder {
    public static final String LIBRARY = "monodon";

    private final StoredManifest.Builder next;
    private final NavigableMap<Long, Fragment> fragments = new TreeMap<>();
    private final IndexUpkeep indexes;
    private final long version;
    private final boolean stableRowIds;
    private long nextFragmentId;

    private ManifestBuilder(StoredManifest base, List<IndexSegment> indexes, long version) {
        next = base.toBuilder().clearFragments();
        base.getFragmentsList().forEach(this::put);
        this.indexes = new IndexUpkeep(indexes);
        this.version = version;
        stableRowIds = (base.getReaderFlags() & FeatureFlags.STABLE_ROW_IDS) != 0;
        nextFragmentId = nextFragmentId(base);
    }

    /// Version 1 of a table, from an overwrite.
    public static ManifestFile first(Transaction transaction, TableOptions options) {
        var empty =
                StoredManifest.newBuilder().setReaderFlags(options.stableRowIds() ? FeatureFlags.STABLE_ROW_IDS : 0);
        empty.getDataFormatBuilder()
                .setName("lance")
                .setVersion(options.fileVersion().label());
        return new ManifestBuilder(empty.build(), List.of(), 1).apply(transaction);
    }

    public static ManifestFile after(Manifest base, Transaction transaction) {
        return new ManifestBuilder(base.stored(), base.indexes(), base.version() + 1).apply(transaction);
    }

    /// The content of `restored` as the version after `base`. Ids handed out meanwhile are not used again.
    public static ManifestFile restoring(Manifest base, Manifest restored, Transaction transaction) {
        restored.checkWritable();
        var builder = new ManifestBuilder(restored.stored(), restored.indexes(), base.version() + 1);
        builder.nextFragmentId = Math.max(builder.nextFragmentId, nextFragmentId(base.stored()));
        builder.next.setNextRowId(
                Math.max(restored.stored().getNextRowId(), base.stored().getNextRowId()));
        builder.next.setMaxClusteringId(base.stored().getMaxClusteringId());
        if (base.stored().hasMaxFieldId()) {
            builder.next.setMaxFieldId(base.stored().getMaxFieldId());
        }
        FeatureFlags.inherit(builder.next, base.stored());
        return builder.finish(transaction);
    }

    /// The first version of a branch or clone: the source's content and number, with its files left where they are.
    public static ManifestFile cloning(Snapshot source, Transaction transaction) {
        StoredManifest stored = source.manifest().stored();
        source.manifest().checkWritable();
        ShallowClone clone = transaction.getShallowClone();
        int baseId = stored.getBasePathsList().stream()
                        .mapToInt(BasePath::getId)
                        .max()
                        .orElse(-1)
                + 1;
        List<IndexSegment> indexes = source.manifest().indexes().stream()
                .map(index -> index.hasBaseId()
                        ? index
                        : index.toBuilder().setBaseId(baseId).build())
                .toList();
        var builder = new ManifestBuilder(stored, indexes, stored.getVersion());
        builder.fragments.replaceAll((_, fragment) -> underBase(fragment, baseId));
        builder.next
                .getBasePathsBuilderList()
                .forEach(base -> base.setPath(source.files().open(base.build()).location()));
        BasePath.Builder base = builder.next
                .addBasePathsBuilder()
                .setId(baseId)
                .setIsTableRoot(true)
                .setPath(clone.getSourcePath());
        if (clone.hasSourceBranch()) {
            base.setName(clone.getSourceBranch());
        }
        builder.next.clearBranch();
        if (clone.hasBranch()) {
            builder.next.setBranch(clone.getBranch());
        }
        return builder.finish(transaction);
    }

    private static Fragment underBase(Fragment fragment, int baseId) {
        Fragment.Builder moved = fragment.toBuilder();
        moved.getFilesBuilderList().stream().filter(file -> !file.hasBaseId()).forEach(file -> file.setBaseId(baseId));
        if (DeletionFiles.hasFile(fragment) && !fragment.getDeletions().hasBaseId()) {
            moved.getDeletionsBuilder().setBaseId(baseId);
        }
        return moved.build();
    }

    private static long nextFragmentId(StoredManifest manifest) {
        long largest = manifest.getFragmentsList().stream()
                .mapToLong(Fragment::getId)
                .max()
                .orElse(-1);
        return 1
                + Math.max(
                        largest,
                        manifest.hasMaxFragmentId() ? Integer.toUnsignedLong(manifest.getMaxFragmentId()) : -1);
    }

    private ManifestFile apply(Transaction transaction) {
        switch (transaction.getOperationCase()) {
            case APPEND -> add(transaction.getAppend().getFragmentsList());
            case DELETE ->
                change(
                        transaction.getDelete().getChangedList(),
                        transaction.getDelete().getRemovedIdsList());
            case UPDATE -> update(transaction.getUpdate());
            case OVERWRITE ->
                overwrite(
                        next.hasMaxFieldId()
                                ? FieldIds.above(next.getMaxFieldId(), transaction.getOverwrite())
                                : transaction.getOverwrite());
            case REWRITE -> rewrite(transaction.getRewrite());
            case MERGE -> merge(transaction.getMerge());
            case PROJECT -> project(transaction.getProject().getFieldsList());
            case REPLACE_DATA ->
                transaction.getReplaceData().getReplacementsList().forEach(this::replaceData);
            case CREATE_INDEX -> indexes.replace(transaction.getCreateIndex());
            case RESERVE_FRAGMENTS ->
                nextFragmentId += transaction.getReserveFragments().getCount();
            case UPDATE_CONFIG -> MetadataEdits.apply(transaction.getUpdateConfig(), next);
            case ADD_BASES -> transaction.getAddBases().getBasesList().forEach(this::addBase);
            case RESTORE, SHALLOW_CLONE, OPERATION_NOT_SET ->
                throw new IllegalArgumentException(
                        transaction.getOperationCase() + " does not follow from one version");
        }
        update(transaction.getWithRows());
        next.putAllConfig(transaction.getWithConfigMap());
        indexes.replace(transaction.getWithIndexes());
        return finish(transaction);
    }

    private ManifestFile finish(Transaction transaction) {
        Instant now = Instant.now();
        next.setVersion(version)
                .addAllFragments(fragments.values())
                .setTag(transaction.getTag())
                .clearAuxDataPosition();
        next.setTransactionFile(
                ManifestFile.canHold(transaction)
                        ? ""
                        : transaction.getReadVersion() + "-" + transaction.getUuid() + ".txn");
        next.setCommittedAt(
                Timestamp.newBuilder().setSeconds(now.getEpochSecond()).setNanos(now.getNano()));
        next.setWriter(StoredManifest.Writer.newBuilder().setLibrary(LIBRARY).setVersion("0.1.0"));
        if (nextFragmentId > 0) {
            next.setMaxFragmentId((int) (nextFragmentId - 1));
        }
        if (next.hasMaxFieldId()) {
            next.setMaxFieldId(FieldIds.highest(next));
        }
        List<IndexSegment> remaining =
                ObjectMetadata.dropBrokenClusterings(next, indexes.remaining(next.getFieldsList(), fragments.keySet()));
        FeatureFlags.update(next, remaining);
        return new ManifestFile(next.build(), remaining, transaction);
    }

    private void put(Fragment fragment) {
        fragments.put(fragment.getId(), fragment);
    }

    private Fragment existing(long id) {
        Fragment fragment = fragments.get(id);
        if (fragment == null) {
            throw ErrorCode.CONFLICT.error("Fragment " + id + " is no longer in the table");
        }
        return fragment;
    }

    /// Gives new fragments their ids, unless these were reserved, and numbers the rows that bring no id with them.
    private List<Long> add(List<Fragment> added) {
        var ids = new ArrayList<Long>();
        for (Fragment fragment : added) {
            Fragment.Builder placed =
                    fragment.toBuilder().setId(fragment.getId() == 0 ? nextFragmentId++ : fragment.getId());
            if (stableRowIds) {
                number(placed);
            }
            put(placed.build());
            ids.add(placed.getId());
        }
        return ids;
    }

    /// What another writer has spilled is complete.
    private void number(Fragment.Builder fragment) {
        long rows = fragment.getPhysicalRows();
        if (!fragment.hasSpilledRowIds()) {
            Runs.Builder rowIds = RunCodec.decodeIds(fragment.getRowIds()).toBuilder();
            long fresh = rows - rowIds.rowCount();
            fragment.setRowIds(
                    RunCodec.encodeIds(rowIds.add(next.getNextRowId(), fresh).build()));
            next.setNextRowId(next.getNextRowId() + fresh);
        }
        if (!fragment.hasSpilledCreatedAt()) {
            fragment.setCreatedAt(RowVersions.stampRest(fragment.getCreatedAt(), rows, version));
        }
        if (!fragment.hasSpilledUpdatedAt()) {
            fragment.setUpdatedAt(RowVersions.stampRest(fragment.getUpdatedAt(), rows, version));
        }
    }

    /// Replaces a fragment. Where that gives a field another file, its rows count as changed and leave its indexes.
    private void replace(Fragment fragment) {
        Map<Integer, String> before = filesByField(existing(fragment.getId()));
        Set<Integer> rewritten = new HashSet<>();
        filesByField(fragment).forEach((field, path) -> {
            if (!path.equals(before.get(field))) {
                rewritten.add(field);
            }
        });
        indexes.uncover(fragment.getId(), rewritten);
        put(
                stableRowIds && !rewritten.isEmpty()
                        ? TableFragment.without(fragment, Set.of(SpilledLineage.UPDATED_AT.fieldId()))
                                .setUpdatedAt(
                                        RowVersions.stampRest(ByteString.EMPTY, fragment.getPhysicalRows(), version))
                                .build()
                        : fragment);
    }

    private static Map<Integer, String> filesByField(Fragment fragment) {
        var paths = new HashMap<Integer, String>();
        fragment.getFilesList()
                .forEach(file -> file.getFieldIdsList().stream()
                        .filter(id -> id >= 0)
                        .forEach(id -> paths.put(id, file.getPath())));
        return paths;
    }

    private void change(List<Fragment> changed, List<Long> removed) {
        changed.forEach(this::replace);
        removed.forEach(fragments::remove);
    }

    private void update(Update update) {
        change(update.getChangedList(), update.getRemovedIdsList());
        add(update.getAddedList());
    }

    private void overwrite(Overwrite overwrite) {
        fragments.clear();
        indexes.clear();
        next.clearClusterings()
                .clearFields()
                .addAllFields(overwrite.getFieldsList())
                .clearSchemaMetadata()
                .putAllSchemaMetadata(overwrite.getSchemaMetadataMap());
        next.putAllConfig(overwrite.getConfigMap()).addAllBasePaths(overwrite.getBasesList());
        add(overwrite.getFragmentsList());
    }

    private void rewrite(Rewrite rewrite) {
        for (Rewrite.Group group : rewrite.getGroupsList()) {
            List<Fragment> old = group.getOldFragmentsList().stream()
                    .map(fragment -> existing(fragment.getId()))
                    .toList();
            old.forEach(fragment -> fragments.remove(fragment.getId()));
            indexes.follow(old, add(group.getNewFragmentsList()), stableRowIds, rewrite.getIndexesList());
        }
        rewrite.getIndexesList().forEach(indexes::remapped);
    }

    private void merge(Merge merge) {
        merge.getFragmentsList().forEach(this::replace);
        next.clearSchemaMetadata().putAllSchemaMetadata(merge.getSchemaMetadataMap());
        project(merge.getFieldsList());
    }

    private void project(List<StoredField> fields) {
        next.clearFields().addAllFields(fields);
        Set<Integer> ids = fields.stream().map(StoredField::getId).collect(Collectors.toSet());
        fragments.replaceAll((_, fragment) -> withFilesOf(fragment, ids::contains));
    }

    private void replaceData(ReplaceData.Replacement replacement) {
        Set<Integer> replaced = Set.copyOf(replacement.getFile().getFieldIdsList());
        Fragment.Builder fragment = TableFragment.without(existing(replacement.getFragmentId()), replaced);
        replace(withFilesOf(fragment.addFiles(replacement.getFile()).build(), id -> id >= 0));
    }

    /// Drops the files that hold no wanted field, but keeps one, since upstream cannot open a fragment without.
    private static Fragment withFilesOf(Fragment fragment, Predicate<Integer> wanted) {
        List<DataFile> files = fragment.getFilesList().stream()
                .filter(file -> file.getFieldIdsList().stream().anyMatch(wanted)
                        || LineageFile.is(file, fragment)
                        || SpilledLineage.isIn(file))
                .toList();
        return files.isEmpty() || files.size() == fragment.getFilesCount()
                ? fragment
                : fragment.toBuilder().clearFiles().addAllFiles(files).build();
    }

    private void addBase(BasePath base) {
        if (next.getBasePathsList().stream().anyMatch(known -> Conflicts.sameBase(known, base))) {
            throw ErrorCode.CONFLICT.error("The table already has the base path " + base.getPath());
        }
        int unused =
                next.getBasePathsList().stream().mapToInt(BasePath::getId).max().orElse(0) + 1;
        next.addBasePaths(base.getId() == 0 ? base.toBuilder().setId(unused).build() : base);
    }
}
