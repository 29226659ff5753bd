package io.monodon.catalog;

import io.monodon.db.Database;
import io.monodon.db.Sql;
import java.util.UUID;
import java.util.function.LongPredicate;

/// The newest version that the catalog has seen of each Lance branch but main. Storage alone says what a branch holds,
/// and these only see to it that each version has one event.
public record BranchHeads(Database database, UUID table) {
    /// Records that storage holds a version. A head beyond it that storage lacks was that of a deleted namesake.
    public void found(String branch, long version, LongPredicate isStored) {
        long head = database.query(
                        Sql.of("SELECT advance_branch(?, ?, ?)", table, branch, version), row -> row.getLong(1))
                .getFirst();
        if (head > version && !isStored.test(head)) {
            var _ = database.write(Sql.of(
                    "UPDATE branch_head SET version = ? WHERE entry_id = ? AND branch = ? AND version = ?",
                    version,
                    table,
                    branch,
                    head));
        }
    }

    public void forget(String branch) {
        var _ = database.write(Sql.of("DELETE FROM branch_head WHERE entry_id = ? AND branch = ?", table, branch));
    }
}
