package io.monodon.derived;

import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.List;
import java.util.UUID;

/// An Iceberg table that follows the main branch of a Lance table. The database asks for a refresh with each commit
/// there.
@Entity
class FollowingExport extends PanacheEntityBase {
    @Id
    UUID entryId;

    UUID sourceId;

    /// New each time that it is defined. Its snapshots carry this.
    UUID revision;

    List<String> columns;

    boolean truncateTimes;

    /// Whose grants read the source and write the export.
    String owner;

    /// A snapshot that is known to hold the rows of `sourceVersion`; 0 until there is one.
    long snapshotId;

    long sourceVersion;
}
