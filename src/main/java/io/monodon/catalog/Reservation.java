package io.monodon.catalog;

import io.monodon.storage.ObjectStore;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// The id and folder of a table that does not exist yet, where its first files can be written. It becomes the
/// table's own, or is refused, when a [TableChange.Create] commits. Made by [Locations].
public final class Reservation {
    private final UUID id;
    private final ObjectStore store;
    private final boolean adopted;
    private final @Nullable UUID replaced;

    Reservation(UUID id, ObjectStore store, boolean adopted, @Nullable UUID replaced) {
        this.replaced = replaced;
        this.id = id;
        this.store = store;
        this.adopted = adopted;
    }

    public UUID id() {
        return id;
    }

    public ObjectStore store() {
        return store;
    }

    boolean adopted() {
        return adopted;
    }

    /// The dropped or staged entry that has the folder until then.
    @Nullable
    UUID replaced() {
        return replaced;
    }

    /// Deletes what was written for a creation that surely failed. A folder that the caller chose is left alone,
    /// since whoever won the race may have chosen it too.
    public void discard() {
        if (store.location().endsWith("/" + id)) {
            store.deleteFolder("");
        }
    }
}
