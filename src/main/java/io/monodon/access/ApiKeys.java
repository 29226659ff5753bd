package io.monodon.access;

import static java.util.Objects.requireNonNull;

import io.monodon.base.ErrorCode;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.model.Caller;
import io.monodon.model.Subject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// The keys of services. Only their hashes are stored, so a key is seen once.
@Singleton
public final class ApiKeys {
    private static final Duration LIFETIME = Duration.ofDays(90);

    private final Database database;
    private final Gatekeeper gatekeeper;

    public ApiKeys(Database database, Gatekeeper gatekeeper) {
        this.database = database;
        this.gatekeeper = gatekeeper;
    }

    /// @param secret null but for a key that has just been made
    public record Key(
            UUID id,
            String note,
            Instant created,
            Instant expires,
            @Nullable String secret) {}

    public Key create(Caller caller, Subject service, String note, @Nullable Instant expires) {
        gatekeeper.administer(caller);
        Instant now = Instant.now().truncatedTo(ChronoUnit.SECONDS);
        var key = new Key(
                UUID.randomUUID(),
                note,
                now,
                expires == null ? now.plus(LIFETIME) : expires,
                Secrets.generate(Secrets.KEY));
        if (service.type() != Subject.Type.SERVICE || !key.expires().isAfter(now) || note.length() > 1000) {
            throw ErrorCode.INVALID_INPUT.error(
                    "A key is for a service, expires in the future, and has a note of at most 1000 characters");
        }
        Sql insert = Sql.of(
                "INSERT INTO credential (id, hash, subject, note, created, expires) VALUES (?, ?, ?, ?, ?, ?)",
                key.id(),
                Secrets.hash(requireNonNull(key.secret())),
                service.toString(),
                note,
                now.atOffset(ZoneOffset.UTC),
                key.expires().atOffset(ZoneOffset.UTC));
        AuditLog.apply(
                database,
                caller,
                "create_key",
                null,
                key.id() + " for " + service,
                () -> Subjects.missing(service),
                insert);
        return key;
    }

    public List<Key> list(Caller caller, Subject service) {
        gatekeeper.administer(caller);
        if (database.first(Sql.of("SELECT FROM subject WHERE name = ?", service.toString()), _ -> true)
                .isEmpty()) {
            throw Subjects.missing(service);
        }
        return database.query(
                Sql.of(
                        "SELECT id, note, created, expires FROM credential WHERE subject = ? AND key_id IS NULL ORDER BY created, id",
                        service.toString()),
                row -> new Key(
                        row.getObject(1, UUID.class),
                        row.getString(2),
                        Database.instant(row, 3),
                        Database.instant(row, 4),
                        null));
    }

    /// Ends a key, and the tokens that were given for it.
    public void revoke(Caller caller, Subject service, UUID id) {
        gatekeeper.administer(caller);
        AuditLog.apply(
                database,
                caller,
                "revoke_key",
                null,
                id + " of " + service,
                () -> ErrorCode.NOT_FOUND.error(service + " has no key " + id),
                Sql.of("DELETE FROM credential WHERE id = ? AND subject = ?", id, service.toString()));
    }

    /// Forgets tokens that have ended. Keys stay, so that their end can be seen.
    public void expire() {
        var _ = database.write(
                Sql.of("DELETE FROM credential WHERE expires < now() AND (key_id IS NOT NULL OR subject IS NULL)"));
    }
}
