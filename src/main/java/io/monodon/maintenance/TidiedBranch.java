package io.monodon.maintenance;

import io.monodon.db.BranchKey;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;

/// The version at which a branch was last merged and indexed whole.
@Entity
class TidiedBranch extends PanacheEntityBase {
    @EmbeddedId
    BranchKey key;

    long version;
}
