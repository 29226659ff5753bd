package io.monodon.lance.table;

import io.monodon.base.ErrorCode;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.proto.TableProto.IndexSegment;
import io.monodon.lance.proto.TableProto.StoredManifest;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/// The features that a manifest demands of readers and of writers.
final class FeatureFlags {
    static final long STABLE_ROW_IDS = 1 << 1;
    static final long MANAGED_BLOBS = 1 << 14;

    private static final long DELETION_FILES = 1;
    private static final long OBSOLETE = 1 << 2;
    private static final long CONFIG = 1 << 3;
    private static final long BASE_PATHS = 1 << 4;
    private static final long NO_TRANSACTION_FILE = 1 << 5;
    private static final long COVERING_INDEXES = 1 << 7;
    private static final long MIXED_FILE_VERSIONS = 1 << 8;
    /// Indexes that need its mappings are passed over.
    private static final long TAGGED_FRAGMENT_REUSE = 1 << 10;

    private static final long SPILLED_LINEAGE = 1 << 11;
    private static final long FIELD_IDS_NOT_REUSED = 1 << 15;
    /// Statistics in some data files. Lance reads the column of a file that has none.
    private static final long ZONE_SEEDS = 1 << 16;

    private static final long OBJECT_METADATA = 1 << 17;
    private static final long ADDRESS_INDEXES = 1 << 18;
    private static final long INLINE_DELETIONS = 1 << 19;

    /// The flags that a table keeps once it has them, even through a restore.
    private static final long LASTING = MIXED_FILE_VERSIONS | MANAGED_BLOBS | ZONE_SEEDS;

    private static final long WRITABLE = LASTING
            | DELETION_FILES
            | STABLE_ROW_IDS
            | OBSOLETE
            | CONFIG
            | BASE_PATHS
            | NO_TRANSACTION_FILE
            | COVERING_INDEXES
            | SPILLED_LINEAGE
            | FIELD_IDS_NOT_REUSED
            | OBJECT_METADATA
            | ADDRESS_INDEXES
            | INLINE_DELETIONS;
    private static final long READABLE = WRITABLE | TAGGED_FRAGMENT_REUSE;

    /// The features that are refused, by bit.
    private static final Map<Integer, String> NAMES = Map.of(
            6, "data overlay files",
            9, "fragment reuse with stable row ids",
            10, "tagged fragment reuse",
            12, "fragment trees",
            13, "independent covering fields");

    private FeatureFlags() {}

    static void checkReadable(StoredManifest manifest) {
        long refused = manifest.getReaderFlags() & ~READABLE;
        if (refused != 0) {
            throw ErrorCode.UNSUPPORTED.error(
                    "The table needs Lance features that Monodon cannot read: " + names(refused));
        }
    }

    static void checkWritable(StoredManifest manifest) {
        long refused = (manifest.getWriterFlags() | manifest.getReaderFlags()) & ~WRITABLE;
        if (refused != 0) {
            throw ErrorCode.UNSUPPORTED.error(
                    "The table is read-only here: it uses Lance features that Monodon cannot write: " + names(refused));
        }
    }

    private static String names(long flags) {
        return IntStream.range(0, Long.SIZE)
                .filter(bit -> (flags >>> bit & 1) != 0)
                .mapToObj(bit -> NAMES.getOrDefault(bit, "an unknown feature") + " (flag bit " + bit + ")")
                .collect(Collectors.joining(", "));
    }

    /// Gives a restored version the flags that the table has gained for good since.
    static void inherit(StoredManifest.Builder restored, StoredManifest newest) {
        restored.setReaderFlags(restored.getReaderFlags() | (newest.getReaderFlags() & LASTING));
    }

    /// Sets the flags that follow from a version's content.
    static void update(StoredManifest.Builder manifest, List<IndexSegment> indexes) {
        List<Fragment> fragments = manifest.getFragmentsList();
        long both = (manifest.getReaderFlags() & (LASTING | STABLE_ROW_IDS))
                | flag(DELETION_FILES, fragments.stream().anyMatch(Fragment::hasDeletions))
                | flag(
                        INLINE_DELETIONS,
                        fragments.stream().anyMatch(one -> one.getDeletions().hasInline()))
                | flag(SPILLED_LINEAGE, fragments.stream().anyMatch(SpilledLineage::isUsedBy))
                | flag(BASE_PATHS, manifest.getBasePathsCount() > 0)
                | flag(COVERING_INDEXES, indexes.stream().anyMatch(index -> index.getCoveringFieldIdsCount() > 0));
        // It shuts out writers before Lance 15, so it is only kept where that has set it.
        boolean addresses = (manifest.getWriterFlags() & ADDRESS_INDEXES) != 0
                && indexes.stream().anyMatch(index -> !IndexUpkeep.holdsRowIds(index));
        long writers = flag(CONFIG, manifest.getConfigCount() > 0)
                | flag(FIELD_IDS_NOT_REUSED, manifest.hasMaxFieldId())
                | flag(OBJECT_METADATA, ObjectMetadata.isUsedBy(manifest, indexes))
                | flag(ADDRESS_INDEXES, addresses);
        manifest.setReaderFlags(both).setWriterFlags(both | writers);
    }

    private static long flag(long flag, boolean set) {
        return set ? flag : 0;
    }
}
