package io.monodon.catalog;

import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.storage.Location;
import java.util.Optional;
import java.util.UUID;

/// A folder that an entry owns.
///
/// @param parked whether the owner is out of the tree
record Claim(String folder, UUID owner, boolean parked) {
    private static final String OVERLAPPING = """
            SELECT folder, id, parent_id IS NULL FROM location JOIN entry ON id = entry_id
            WHERE below(folder) && below(?) LIMIT 1""";

    /// The claim that holds a folder, or else one of those inside it.
    static Optional<Claim> overlapping(Database database, String folder) {
        return database.first(
                Sql.of(OVERLAPPING, folder),
                row -> new Claim(row.getString(1), row.getObject(2, UUID.class), row.getBoolean(3)));
    }

    boolean holds(String location) {
        return Location.contains(folder, location);
    }
}
