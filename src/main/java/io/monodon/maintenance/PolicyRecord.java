package io.monodon.maintenance;

import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.util.UUID;
import org.hibernate.annotations.ColumnTransformer;

/// The [Policy] that is set on an entry, as JSON.
@Entity
@Table(name = "maintenance_policy")
class PolicyRecord extends PanacheEntityBase {
    @Id
    UUID entryId;

    @ColumnTransformer(write = "?::jsonb")
    String settings;
}
