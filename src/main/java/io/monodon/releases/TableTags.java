package io.monodon.releases;

import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.db.Tree;
import io.monodon.lance.dataset.Dataset;
import io.monodon.model.Kind;
import io.monodon.tables.iceberg.IcebergTables;
import io.monodon.tables.lance.LanceTables;
import jakarta.inject.Singleton;
import java.util.Optional;
import org.apache.iceberg.SnapshotRef;

/// Tags on tables of either format.
@Singleton
record TableTags(LanceTables lance, IcebergTables iceberg) {
    /// Makes the catalog's head that of storage, where a direct writer may have gone ahead.
    void catchUp(Permit table) {
        switch (table.entry().kind()) {
            case LANCE_TABLE -> {
                var _ = lance.open(table, null).dataset().latest(Long.MAX_VALUE);
            }
            case ICEBERG_TABLE -> {}
            default -> throw ErrorCode.INVALID_INPUT.error(table.name() + " is not a Lance or Iceberg table");
        }
    }

    long versionAt(Permit table, Tree.Head head) {
        return head.metadataLocation() == null
                ? head.version()
                : iceberg.snapshotIn(table, head.metadataLocation())
                        .orElseThrow(() -> ErrorCode.INVALID_STATE.error(
                                table.name() + " has no snapshot yet, and so cannot be tagged"));
    }

    /// The version that a tag, or in Iceberg a branch, of this name points at.
    Optional<Long> find(Permit table, String tag) {
        return isLance(table)
                ? Optional.ofNullable(
                                lance.open(table, null).dataset().tags().list().get(tag))
                        .map(found -> found.branch() == null ? found.version() : 0)
                : Optional.ofNullable(iceberg.open(table).metadata().ref(tag)).map(SnapshotRef::snapshotId);
    }

    void create(Permit table, String tag, long version) {
        if (isLance(table)) {
            Dataset dataset = lance.open(table, null).dataset();
            dataset.tags().create(tag, dataset.at(version));
        } else {
            if (iceberg.open(table).metadata().snapshot(version) == null) {
                throw ErrorCode.INVALID_INPUT.error(table.name() + " has no snapshot " + version);
            }
            // The table's own limit on the age of tags would otherwise end it.
            iceberg.editRefs(table, refs -> refs.createTag(tag, version).setMaxRefAgeMs(tag, Long.MAX_VALUE));
        }
    }

    void delete(Permit table, String tag) {
        if (isLance(table)) {
            lance.open(table, null).dataset().tags().delete(tag);
        } else {
            iceberg.editRefs(table, refs -> refs.removeTag(tag));
        }
    }

    private static boolean isLance(Permit table) {
        return table.entry().kind() == Kind.LANCE_TABLE;
    }
}
