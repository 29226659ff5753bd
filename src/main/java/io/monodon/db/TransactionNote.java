package io.monodon.db;

import io.monodon.base.ErrorCode;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import org.hibernate.annotations.ColumnTransformer;
import org.jspecify.annotations.Nullable;

/// The properties that callers have set on a Lance transaction.
@Entity
public class TransactionNote extends PanacheEntityBase {
    /// The table's id and the transaction's, since copies of one table hold the same transactions.
    @Id
    String id;

    UUID entryId;

    /// The version of main that it made, with which the note expires.
    @Nullable
    Long version;

    @ColumnTransformer(write = "?::jsonb")
    String properties;

    public static Optional<Map<String, String>> read(UUID entryId, String transaction) {
        return Records.find(TransactionNote.class, entryId + "/" + transaction)
                .map(note -> PropertiesColumn.read(note.properties));
    }

    /// Edits the properties, which begin as `initial`, under the table's row lock. Returns them as edited.
    public static Map<String, String> edit(
            UUID entryId,
            String transaction,
            @Nullable Long version,
            Map<String, String> initial,
            Consumer<Map<String, String>> edit) {
        return Records.call(() -> {
            if (EntryRecord.lock(entryId).isEmpty()) {
                throw ErrorCode.TABLE_NOT_FOUND.error("The table has been dropped");
            }
            String id = entryId + "/" + transaction;
            Optional<TransactionNote> known = TransactionNote.findByIdOptional(id);
            var properties = new TreeMap<>(
                    known.map(note -> PropertiesColumn.read(note.properties)).orElse(initial));
            edit.accept(properties);
            TransactionNote note = known.orElseGet(TransactionNote::new);
            note.id = id;
            note.entryId = entryId;
            note.version = version;
            note.properties = PropertiesColumn.write(properties);
            note.persist();
            return properties;
        });
    }

    /// Forgets the notes of a table's versions before `first`, but for those that are `kept`.
    public static void expire(UUID entryId, long first, Long[] kept) {
        var _ = Records.write(() ->
                delete("entryId = ?1 and version < ?2 and not array_contains(?3, version)", entryId, first, kept));
    }
}
