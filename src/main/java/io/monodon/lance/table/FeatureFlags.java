package io.monodon.lance.table;

import io.monodon.base.ErrorCode;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.proto.TableProto.StoredManifest;

/// The features that a manifest demands of readers and of writers.
final class FeatureFlags {
    static final long STABLE_ROW_IDS = 2;

    private static final long DELETION_FILES = 1;
    private static final long OBSOLETE = 4;
    private static final long CONFIG = 8;
    private static final long BASE_PATHS = 16;
    private static final long NO_TRANSACTION_FILE = 32;
    private static final long MIXED_FILE_VERSIONS = 256;
    private static final long KNOWN = DELETION_FILES
            | STABLE_ROW_IDS
            | OBSOLETE
            | CONFIG
            | BASE_PATHS
            | NO_TRANSACTION_FILE
            | MIXED_FILE_VERSIONS;
    /// The flags that a table keeps once it has them. The rest follow from each version's content.
    private static final long KEPT = STABLE_ROW_IDS | MIXED_FILE_VERSIONS;

    private FeatureFlags() {}

    static void checkReadable(StoredManifest manifest) {
        long unknown = manifest.getReaderFlags() & ~KNOWN;
        if (unknown != 0) {
            throw ErrorCode.UNSUPPORTED.error(
                    "The table needs Lance features that Monodon cannot read (reader flags " + unknown + ")");
        }
    }

    static void checkWritable(StoredManifest manifest) {
        long unknown = manifest.getWriterFlags() & ~KNOWN;
        if (unknown != 0) {
            throw ErrorCode.UNSUPPORTED.error(
                    "The table is read-only here: it uses Lance features that Monodon cannot write (writer flags "
                            + unknown + ")");
        }
    }

    static void update(StoredManifest.Builder manifest) {
        long both = manifest.getReaderFlags() & KEPT;
        if (manifest.getFragmentsList().stream().anyMatch(Fragment::hasDeletions)) {
            both |= DELETION_FILES;
        }
        if (manifest.getBasePathsCount() > 0) {
            both |= BASE_PATHS;
        }
        manifest.setReaderFlags(both).setWriterFlags(both | (manifest.getConfigCount() > 0 ? CONFIG : 0));
    }
}
