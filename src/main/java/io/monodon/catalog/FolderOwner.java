package io.monodon.catalog;

import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.storage.Location;
import java.util.Optional;
import java.util.UUID;

/// An entry, and a folder that it owns.
///
/// @param parked whether the owner is out of the tree
record FolderOwner(String folder, UUID owner, boolean parked) {
    private static final String OVERLAPPING = """
            SELECT folder, id, parent_id IS NULL FROM location JOIN entry ON id = entry_id
            WHERE below(folder) && below(?) LIMIT 1""";

    /// The owner of a folder that holds this one, or else of one inside it.
    static Optional<FolderOwner> overlapping(Database database, String folder) {
        return database.first(
                Sql.of(OVERLAPPING, folder),
                row -> new FolderOwner(row.getString(1), row.getObject(2, UUID.class), row.getBoolean(3)));
    }

    boolean holds(String location) {
        return Location.contains(folder, location);
    }
}
