package io.monodon.derived;

import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// Which version of a source a refresh, an export or a CREATE TABLE AS took. An Iceberg table's versions are its
/// snapshot ids.
@Entity
@Table(name = "lineage")
class LineageStep extends PanacheEntityBase {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    long number;

    UUID entryId;
    long version;

    @Enumerated(EnumType.STRING)
    Lineages.Operation kind;

    /// Null once the source has been purged.
    @Nullable
    UUID sourceId;

    @Nullable
    String sourceBranch;

    long sourceVersion;

    /// For a CREATE TABLE AS, the columns by which an erasure finds the source's rows.
    @Nullable
    List<String> copied;

    @Column(insertable = false)
    Instant created;

    /// A table's newest steps whose numbers are below `before`.
    static List<LineageStep> newest(UUID table, long before, int limit) {
        return find("entryId = ?1 and number < ?2 order by number desc", table, before)
                .page(0, limit)
                .list();
    }

    static Optional<LineageStep> last(UUID table) {
        return newest(table, Long.MAX_VALUE, 1).stream().findFirst();
    }
}
