package io.monodon.access;

import io.quarkus.hibernate.orm.panache.PanacheEntityBase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/// An API key, or a token that the [Authenticator] has given for one.
@Entity
class Credential extends PanacheEntityBase {
    @Id
    UUID id;

    byte[] hash;
    /// Null for a token of the admin key.
    @Nullable
    String subject;
    /// The key that a token was given for.
    @Nullable
    UUID keyId;

    String note;
    Instant created;
    Instant expires;
}
