package io.monodon.db;

import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.LockModeType;
import jakarta.persistence.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.hibernate.annotations.ColumnTransformer;
import org.jspecify.annotations.Nullable;

/// The part of an entry that users edit in place. The rest changes only by commits, renames and drops.
@Entity
@Table(name = "entry")
public class EntryRecord extends PanacheEntityBase {
    @Id
    UUID id;

    @Column(updatable = false)
    @Nullable
    UUID parentId;

    @Column(updatable = false)
    @Nullable
    String metadataLocation;

    @ColumnTransformer(write = "?::jsonb")
    String properties;

    /// Edits an entry's properties under its row lock and returns them as they were, or nothing if it is gone.
    public static Optional<Map<String, String>> edit(UUID id, Consumer<Map<String, String>> edit) {
        return Records.call(() -> lock(id).map(entry -> {
            Map<String, String> before = PropertiesColumn.read(entry.properties);
            var after = new HashMap<>(before);
            edit.accept(after);
            entry.properties = PropertiesColumn.write(after);
            return before;
        }));
    }

    static Optional<EntryRecord> lock(UUID id) {
        return findByIdOptional(id, LockModeType.PESSIMISTIC_WRITE);
    }

    /// The Iceberg tables and views that are in the tree.
    public static List<UUID> icebergIds() {
        return Records.call(
                () -> find("select id from EntryRecord where metadataLocation is not null and parentId is not null")
                        .project(UUID.class)
                        .list());
    }
}
