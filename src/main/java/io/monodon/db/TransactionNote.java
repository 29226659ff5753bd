package io.monodon.db;

import io.monodon.base.ErrorCode;
import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import io.quarkus.narayana.jta.QuarkusTransaction;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.LockModeType;
import jakarta.persistence.Table;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import org.hibernate.annotations.ColumnTransformer;
import org.jspecify.annotations.Nullable;

/// The properties that callers have set on a Lance transaction.
@Entity
@Table(name = "transaction_note")
public class TransactionNote extends PanacheEntityBase {
    /// The table's id and the transaction's, since copies of one table hold the same transactions.
    @Id
    public String id;

    @Column(name = "entry_id")
    public UUID entryId;

    /// The version of main that it made, with which the note expires.
    public @Nullable Long version;

    @ColumnTransformer(write = "?::jsonb")
    public String properties;

    public static Optional<Map<String, String>> read(UUID entryId, String transaction) {
        return QuarkusTransaction.requiringNew()
                .call(() -> TransactionNote.<TransactionNote>findByIdOptional(entryId + "/" + transaction)
                        .map(note -> PropertiesColumn.read(note.properties)));
    }

    /// Edits the properties, which begin as `initial`, under the table's row lock. Returns them as edited.
    public static Map<String, String> edit(
            UUID entryId,
            String transaction,
            @Nullable Long version,
            Map<String, String> initial,
            Consumer<Map<String, String>> edit) {
        return QuarkusTransaction.requiringNew().call(() -> {
            if (EntryProperties.findByIdOptional(entryId, LockModeType.PESSIMISTIC_WRITE)
                    .isEmpty()) {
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
}
