package io.monodon.changes;

import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Table;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// How far a named reader of a table's feed has got.
@Entity
@Table(name = "change_consumer")
class ConsumerRecord extends PanacheEntityBase {
    @Embeddable
    record Key(UUID entryId, String name) {}

    @EmbeddedId
    Key key;

    /// Null for main, and for an Iceberg table.
    @Nullable
    String branch;

    long version;

    /// When that version was made, to the millisecond.
    long committed;

    long holdSeconds;

    String owner;

    Instant updated;

    static List<ConsumerRecord> of(UUID table) {
        return list("key.entryId = ?1 order by key.name", table);
    }
}
