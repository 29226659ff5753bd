package io.monodon.catalog;

import io.monodon.access.AuditNotes;
import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.model.Entry;
import io.monodon.model.Kind;
import io.monodon.storage.ObjectStore;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One table's part in a commit.
public sealed interface TableChange {
    Permit permit();

    /// Tells the audit log that it has been committed.
    default void noteApplied() {
        switch (this) {
            case Create create
            when create.kind() == Kind.ICEBERG_TABLE && create.metadataLocation() == null ->
                AuditNotes.applied(permit(), "stage", "");
            case Create _ -> AuditNotes.applied(permit(), "create", "");
            case Deregister _ -> AuditNotes.applied(permit(), "drop", "");
            case LanceVersion _, IcebergPointer _ -> AuditNotes.applied(permit(), "write", "");
        }
    }

    /// A Lance manifest, which is held in the database until it has its final name in storage.
    ///
    /// @param branch null for main
    /// @param path the final name, relative to the table
    record Manifest(@Nullable String branch, long version, String path, byte[] bytes) {
        public Manifest {
            ObjectStore.checked(path);
            if (version < 1 || "".equals(branch)) {
                throw ErrorCode.INVALID_INPUT.error("A version is positive, and a branch has a name");
            }
        }

        /// The version that it takes main to, or 0 for one of a branch.
        long head() {
            return branch == null ? version : 0;
        }
    }

    /// A new version of a Lance table. On main it must be above the head, though not necessarily by one.
    record LanceVersion(Permit permit, Manifest manifest) implements TableChange {}

    /// Moves an Iceberg table or view from the metadata file that the permit saw to another. Naming the same file
    /// only asserts that it is still the current one.
    ///
    /// @param claims folders that the entry owns from now on, besides those it had
    /// @param snapshotId the file's current snapshot, for the commit's event
    record IcebergPointer(
            Permit permit,
            String metadataLocation,
            List<Reservation> claims,
            @Nullable Long snapshotId) implements TableChange {
        public IcebergPointer(Permit permit, String metadataLocation, List<Reservation> claims) {
            this(permit, metadataLocation, claims, null);
        }
    }

    /// Removes a table's name and leaves its files.
    record Deregister(Permit permit) implements TableChange {}

    /// A new table or view. The factories cover the valid combinations.
    ///
    /// @param claims its folder, and then any others that it writes to
    record Create(
            Permit permit,
            Kind kind,
            Map<String, String> properties,
            List<Reservation> claims,
            long version,
            @Nullable Manifest first,
            @Nullable String metadataLocation,
            @Nullable Long snapshotId)
            implements TableChange {

        /// A Lance table whose latest version in storage is `version`: 0 declares it, and more registers it.
        public static Create lance(Permit permit, Reservation place, Map<String, String> properties, long version) {
            return new Create(permit, Kind.LANCE_TABLE, properties, List.of(place), version, null, null, null);
        }

        /// A Lance table that appears together with its first version.
        public static Create lance(Permit permit, Reservation place, Map<String, String> properties, Manifest first) {
            return new Create(permit, Kind.LANCE_TABLE, properties, List.of(place), 0, first, null, null);
        }

        public static Create iceberg(Permit permit, Kind kind, List<Reservation> claims, String metadataLocation) {
            return new Create(permit, kind, Map.of(), claims, 0, null, metadataLocation, null);
        }

        /// As [#iceberg], for a table or view that did not exist before.
        public static Create newIceberg(Permit permit, Kind kind, List<Reservation> claims, String metadataLocation) {
            Map<String, String> mark =
                    kind == Kind.ICEBERG_TABLE ? Map.of(Entry.CREATED_WITH_EXPIRY, "true") : Map.of();
            return new Create(permit, kind, mark, claims, 0, null, metadataLocation, null);
        }

        /// Holds an Iceberg table's folders for the caller, out of the tree, until a commit creates it there.
        public static Create staged(Permit permit, List<Reservation> claims) {
            return new Create(permit, Kind.ICEBERG_TABLE, Map.of(), claims, 0, null, null, null);
        }

        /// A namespace or a generic table: a name with properties and no files.
        public static Create plain(Permit permit, Kind kind, Map<String, String> properties) {
            return new Create(permit, kind, properties, List.of(), 0, null, null, null);
        }

        /// With the current snapshot of its Iceberg metadata, for the commit's event.
        public Create at(@Nullable Long snapshot) {
            return new Create(permit, kind, properties, claims, version, first, metadataLocation, snapshot);
        }
    }
}
