package io.monodon.catalog;

import io.monodon.access.Permit;
import io.monodon.base.ErrorCode;
import io.monodon.db.Database;
import io.monodon.db.Outcome;
import io.monodon.db.Sql;
import io.monodon.storage.Location;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.roots.StorageRoots;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/// Keeps a table's files for the tables that share them, such as its shallow clones. Dropping the owner then leaves
/// the files in place until the last borrower has been dropped too.
@Singleton
public record Loans(Database database, StorageRoots roots) {
    /// The lock makes a drop of the owner come wholly before the loan, which is then refused, or after it.
    private static final String TAKE = """
            WITH held AS (
              SELECT folder, parent_id FROM location JOIN entry ON id = entry_id
              WHERE below(folder) && below(?) FOR SHARE OF entry),
            granted AS (
              SELECT ?::uuid AS borrower, ?::text AS folder WHERE NOT EXISTS (
                SELECT FROM held
                WHERE parent_id IS NULL AND NOT EXISTS (SELECT FROM loan WHERE below(loan.folder) && below(held.folder)))),
            added AS (INSERT INTO loan SELECT * FROM granted ON CONFLICT DO NOTHING)
            SELECT FROM granted""";

    private static final String BORROWERS = """
            SELECT id, location FROM loan JOIN entry ON id = borrower WHERE below(folder) && below(?) AND id <> ?""";

    /// Borrows a folder for a table, which need not exist yet. The caller has been allowed to read the folder.
    public void take(UUID borrower, ObjectStore lent) {
        if (database.write(Sql.of(TAKE, lent.location(), borrower, lent.location())) != Outcome.APPLIED) {
            throw ErrorCode.INVALID_STATE.error("The table at " + lent.location() + " has been dropped");
        }
    }

    public List<String> borrowedBy(Permit table) {
        return database.query(
                Sql.of(
                        "SELECT folder FROM loan WHERE borrower = ? ORDER BY folder",
                        table.entry().id()),
                row -> row.getString(1));
    }

    /// Ends the loans of a table that was not created after all.
    public void cancel(Reservation borrower) {
        var _ = database.write(Sql.of("DELETE FROM loan WHERE borrower = ?", borrower.id()));
    }

    /// Whether a table has borrowed this very folder, or one inside it.
    public boolean isLent(ObjectStore folder) {
        Sql loan = Sql.of("SELECT FROM loan WHERE below(folder) <@ below(?) LIMIT 1", folder.location());
        return database.first(loan, _ -> true).isPresent();
    }

    /// The folders of the other tables that may read the files of the permit's table, by id.
    public Map<UUID, ObjectStore> borrowers(Permit lender) {
        var found = new HashMap<UUID, ObjectStore>();
        database.query(
                        Sql.of(
                                BORROWERS,
                                lender.entry().location(),
                                lender.entry().id()),
                        row -> Map.entry(row.getObject(1, UUID.class), row.getString(2)))
                .forEach(borrower -> found.put(borrower.getKey(), roots.open(borrower.getValue())));
        return found;
    }

    /// Any folder under a storage root, whoever owns it. It is for finding out who needs a file, not for callers'
    /// reads.
    public ObjectStore folder(String location) {
        return roots.open(Location.normalize(location));
    }
}
