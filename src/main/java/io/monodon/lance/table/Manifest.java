package io.monodon.lance.table;

import static java.util.Objects.requireNonNull;

import io.monodon.lance.expr.rules.Restriction;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.proto.TableProto.IndexSegment;
import io.monodon.lance.proto.TableProto.StoredManifest;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.rowids.RowAddress;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// One version of a table, decoded and checked. It holds no store, so requests share it through the cache.
public final class Manifest {
    private final ManifestFile file;
    private final ManifestNaming naming;
    private final long byteSize;
    private final LanceSchema schema;
    private final FileVersion fileVersion;
    private final List<TableFragment> fragments;
    private final long rowCount;
    private final List<IndexSegment> indexes;
    private final @Nullable Restricted restricted;
    private volatile @Nullable Manifest described;

    /// A caller's rules, and the version that they restrict.
    record Restricted(Restriction rules, Manifest whole) {}

    /// Takes over what `earlier`, another version of the table, has already decoded.
    public Manifest(ManifestFile file, ManifestNaming naming, long byteSize, @Nullable Manifest earlier) {
        this.file = file;
        this.naming = naming;
        this.byteSize = byteSize;
        StoredManifest stored = file.manifest();
        FeatureFlags.checkReadable(stored);
        fileVersion = fileVersionOf(stored);
        boolean sameSchema = earlier != null
                && earlier.stored().getFieldsList().equals(stored.getFieldsList())
                && earlier.stored().getSchemaMetadataMap().equals(stored.getSchemaMetadataMap());
        schema = sameSchema
                ? requireNonNull(earlier).schema
                : LanceSchema.fromStored(stored.getFieldsList(), stored.getSchemaMetadataMap());
        fragments = stored.getFragmentsList().stream()
                .sorted(Comparator.comparingLong(Fragment::getId))
                .map(fragment -> {
                    TableFragment known = earlier == null ? null : earlier.findFragment(fragment.getId());
                    return known != null && known.stored().equals(fragment)
                            ? known
                            : new TableFragment(fragment, stableRowIds());
                })
                .toList();
        rowCount = fragments.stream().mapToLong(TableFragment::liveRows).sum();
        indexes = file.indexes();
        restricted = null;
    }

    private Manifest(
            Manifest original,
            LanceSchema schema,
            List<TableFragment> fragments,
            List<IndexSegment> indexes,
            @Nullable Restricted restricted) {
        file = original.file;
        naming = original.naming;
        byteSize = original.byteSize;
        fileVersion = original.fileVersion;
        this.fragments = fragments;
        rowCount = fragments.stream().mapToLong(TableFragment::liveRows).sum();
        this.indexes = indexes;
        this.restricted = restricted;
        this.schema = schema;
    }

    /// Reads any manifest file, whatever its name says. The result is for reading only.
    public static Manifest decode(byte[] bytes, String location) {
        return new Manifest(ManifestFile.decode(bytes, location), ManifestNaming.V2, bytes.length, null);
    }

    Manifest only(Fragment fragment) {
        StoredManifest alone =
                stored().toBuilder().clearFragments().addFragments(fragment).build();
        return new Manifest(new ManifestFile(alone, List.of(), null), naming, byteSize, this);
    }

    Manifest with(List<TableFragment> some) {
        return new Manifest(this, schema, some, indexes, restricted);
    }

    /// Only the indexes on clear columns are left.
    Manifest restricted(Restriction rules, List<TableFragment> visible) {
        Set<Integer> clear = schema.fields().stream()
                .filter(field -> rules.isClear(field.name()))
                .flatMap(LanceField::flatten)
                .map(LanceField::id)
                .collect(Collectors.toSet());
        List<IndexSegment> usable = indexes.stream()
                .filter(index -> IndexUpkeep.isInternal(index)
                        || index.getFieldIdsList().stream().limit(1).allMatch(clear::contains))
                .toList();
        return new Manifest(this, RestrictedSchema.of(schema, rules), visible, usable, new Restricted(rules, this));
    }

    @Nullable
    Restricted restricted() {
        return restricted;
    }

    /// This version with its blobs as descriptors.
    Manifest describingBlobs() {
        Manifest known = described;
        if (known == null) {
            List<LanceField> fields =
                    schema.fields().stream().map(Blobs::described).toList();
            known = fields.equals(schema.fields())
                    ? this
                    : new Manifest(this, new LanceSchema(fields, schema.metadata()), fragments, indexes, restricted);
            described = known;
        }
        return known;
    }

    /// Early writers recorded the version only on the data files.
    private static FileVersion fileVersionOf(StoredManifest stored) {
        if (stored.hasDataFormat()) {
            return FileVersion.parse(stored.getDataFormat().getVersion());
        }
        return stored.getFragmentsList().stream()
                .flatMap(fragment -> fragment.getFilesList().stream())
                .findFirst()
                .map(data -> FileVersion.of(data.getMajorVersion(), data.getMinorVersion()))
                .orElse(FileVersion.V2_0);
    }

    public StoredManifest stored() {
        return file.manifest();
    }

    public ManifestFile file() {
        return file;
    }

    public long version() {
        return stored().getVersion();
    }

    public ManifestNaming naming() {
        return naming;
    }

    public long byteSize() {
        return byteSize;
    }

    public Instant committedAt() {
        return ManifestFile.toInstant(stored().getCommittedAt());
    }

    public LanceSchema schema() {
        return schema;
    }

    /// The version that new data files are written in.
    public FileVersion fileVersion() {
        return fileVersion;
    }

    public boolean stableRowIds() {
        return (stored().getReaderFlags() & FeatureFlags.STABLE_ROW_IDS) != 0;
    }

    /// In the order of their ids, which is the order of a scan.
    public List<TableFragment> fragments() {
        return fragments;
    }

    public @Nullable TableFragment findFragment(long id) {
        int low = 0;
        for (int high = fragments.size() - 1; low <= high; ) {
            int middle = (low + high) >>> 1;
            TableFragment fragment = fragments.get(middle);
            if (fragment.id() == id) {
                return fragment;
            }
            if (fragment.id() < id) {
                low = middle + 1;
            } else {
                high = middle - 1;
            }
        }
        return null;
    }

    public long rowCount() {
        return rowCount;
    }

    public List<IndexSegment> indexes() {
        return indexes;
    }

    /// A `_rowid` that is above those of its rows, and that no later version gives a new row one below.
    public long firstUnusedRowId() {
        return stableRowIds()
                ? stored().getNextRowId()
                : RowAddress.of(fragments.isEmpty() ? 0 : fragments.getLast().id() + 1, 0);
    }

    /// The first id that is free for a new field.
    public int nextFieldId() {
        return FieldIds.highest(stored()) + 1;
    }

    /// Fails when the table uses a feature that our writers would break.
    public void checkWritable() {
        FeatureFlags.checkWritable(stored());
    }
}
