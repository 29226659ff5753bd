package io.monodon.derived;

import io.monodon.db.BranchKey;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import java.util.Set;

/// A branch that has computed columns. The database asks for a backfill with each commit to such a main branch.
@Entity
class ComputedBranch extends PanacheEntityBase {
    @EmbeddedId
    BranchKey key;

    /// The fingerprints of the parts that need no work.
    Set<Long> settled;
}
