package io.monodon.lance.table;

import static java.util.Objects.requireNonNull;

import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.proto.TableProto.IndexSegment;
import io.monodon.lance.proto.TableProto.StoredManifest;
import io.monodon.lance.schema.Blobs;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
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
    private volatile @Nullable Manifest described;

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
    }

    private Manifest(Manifest original, LanceSchema schema) {
        file = original.file;
        naming = original.naming;
        byteSize = original.byteSize;
        fileVersion = original.fileVersion;
        fragments = original.fragments;
        rowCount = original.rowCount;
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

    /// This version with its blobs as descriptors.
    Manifest describingBlobs() {
        Manifest known = described;
        if (known == null) {
            List<LanceField> fields =
                    schema.fields().stream().map(Blobs::described).toList();
            known = fields.equals(schema.fields())
                    ? this
                    : new Manifest(this, new LanceSchema(fields, schema.metadata()));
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
        return file.indexes();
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
