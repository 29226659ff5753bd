package io.monodon.db;

import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import io.quarkus.narayana.jta.QuarkusTransaction;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.LockModeType;
import jakarta.persistence.Table;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.hibernate.annotations.ColumnTransformer;

/// The part of an entry that users edit in place.
@Entity
@Table(name = "entry")
public class EntryProperties extends PanacheEntityBase {
    @Id
    public UUID id;

    @ColumnTransformer(write = "?::jsonb")
    public String properties;

    /// Edits an entry's properties under its row lock and returns them as they were, or nothing if it is gone.
    public static Optional<Map<String, String>> edit(UUID id, Consumer<Map<String, String>> edit) {
        return QuarkusTransaction.requiringNew()
                .call(() -> EntryProperties.<EntryProperties>findByIdOptional(id, LockModeType.PESSIMISTIC_WRITE)
                        .map(entry -> {
                            Map<String, String> before = PropertiesColumn.read(entry.properties);
                            var after = new HashMap<>(before);
                            edit.accept(after);
                            entry.properties = PropertiesColumn.write(after);
                            return before;
                        }));
    }
}
