package io.monodon.derived;

import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.UUID;

/// A table whose computed columns are filled only when someone asks, or by Spark.
@Entity
class ManualBackfill extends PanacheEntityBase {
    @Id
    UUID entryId;
}
