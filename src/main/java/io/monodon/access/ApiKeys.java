package io.monodon.access;

import static java.util.Objects.requireNonNull;

import io.monodon.base.ErrorCode;
import io.monodon.db.Records;
import io.monodon.model.Caller;
import io.monodon.model.Subject;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// The keys of services. Only their hashes are stored, so a key is seen once.
@Singleton
public record ApiKeys(Gatekeeper gatekeeper) {
    private static final Duration LIFETIME = Duration.ofDays(90);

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
        var stored = new Credential();
        stored.id = key.id();
        stored.hash = Secrets.hash(requireNonNull(key.secret()));
        stored.subject = service.toString();
        stored.note = note;
        stored.created = now;
        stored.expires = key.expires();
        AuditLog.apply(
                caller,
                "create_key",
                null,
                key.id() + " for " + service,
                () -> Subjects.missing(service),
                stored::persist);
        return key;
    }

    public List<Key> list(Caller caller, Subject service) {
        gatekeeper.administer(caller);
        List<Credential> keys = Records.call(() -> {
            if (!SubjectRecord.exists(service)) {
                throw Subjects.missing(service);
            }
            return Credential.list("subject = ?1 and keyId is null order by created, id", service.toString());
        });
        return keys.stream()
                .map(key -> new Key(key.id, key.note, key.created, key.expires, null))
                .toList();
    }

    /// Ends a key, and the tokens that were given for it.
    public void revoke(Caller caller, Subject service, UUID id) {
        gatekeeper.administer(caller);
        AuditLog.apply(
                caller,
                "revoke_key",
                null,
                id + " of " + service,
                () -> ErrorCode.NOT_FOUND.error(service + " has no key " + id),
                () -> Records.expectRows(Credential.delete("id = ?1 and subject = ?2", id, service.toString())));
    }

    /// Forgets tokens that have ended. Keys stay, so that their end can be seen.
    public void expire() {
        var _ = Records.write(
                () -> Credential.delete("expires < ?1 and (keyId is not null or subject is null)", Records.now()));
    }
}
