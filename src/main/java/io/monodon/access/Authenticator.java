package io.monodon.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.monodon.base.ErrorCode;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.model.Caller;
import io.monodon.model.Subject;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/// Turns a presented key or token into a caller, and gives tokens for keys.
///
/// Whom a secret stands for never changes, so that is remembered. Whether it has been revoked is not: the
/// [Gatekeeper] checks that in the statement that admits each request.
public final class Authenticator {
    /// The backup knows nothing of the keys and grants that were revoked after it.
    public static final String HELD =
            "The catalog has been restored from a backup. Earlier keys and all users wait until an administrator lifts the hold";

    private static final Duration TOKEN_LIFETIME = Duration.ofHours(1);
    private static final Duration REMEMBERED = Duration.ofMinutes(1);
    private static final int MOST_REMEMBERED = 10_000;

    /// How every JSON Web Token begins.
    private static final String JSON_IN_BASE64 = "e";

    private static final String FIND = """
            SELECT subject, id, expires, EXISTS (SELECT FROM deletion_hold WHERE since > created)
            FROM credential WHERE hash = ? AND expires > now()""";

    private static final String SEEN = """
            INSERT INTO subject (name, groups, claims) VALUES (?, ?, ?)
            ON CONFLICT (name) DO UPDATE SET groups = excluded.groups, claims = excluded.claims
            WHERE (subject.groups, subject.claims) <> (excluded.groups, excluded.claims)""";

    private static final String ISSUE = """
            INSERT INTO credential (id, hash, subject, key_id, expires)
            SELECT gen_random_uuid(), ?, subject, id, least(expires, ?) FROM credential
            WHERE id = (SELECT coalesce(key_id, id) FROM credential WHERE id = ? AND expires > now())
            RETURNING expires""";

    private static final String ISSUE_FOR_ADMIN =
            "INSERT INTO credential (id, hash, expires) VALUES (gen_random_uuid(), ?, ?) RETURNING expires";

    private final String adminKey;
    private final Database database;
    private final IdentityProvider provider;
    private final Cache<ByteBuffer, Known> known = Caffeine.newBuilder()
            .maximumSize(MOST_REMEMBERED)
            .expireAfterWrite(REMEMBERED)
            .build();

    public Authenticator(String adminKey, Database database, IdentityProvider provider) {
        if (adminKey.isBlank()) {
            throw ErrorCode.INVALID_INPUT.error("The admin key is empty");
        }
        this.adminKey = adminKey;
        this.database = database;
        this.provider = provider;
    }

    private record Known(Caller caller, Instant expires) {}

    public record Token(String secret, Duration lifetime) {}

    /// Whether a text has the form of a key or token at all.
    public boolean isPlausible(String secret) {
        return isOurs(secret) || secret.startsWith(JSON_IN_BASE64) || isAdminKey(secret);
    }

    private static boolean isOurs(String secret) {
        return secret.startsWith(Secrets.KEY)
                || secret.startsWith(Secrets.TOKEN)
                || secret.startsWith(Secrets.ADMIN_TOKEN);
    }

    public boolean isAdminKey(String secret) {
        return MessageDigest.isEqual(secret.getBytes(UTF_8), adminKey.getBytes(UTF_8));
    }

    /// The caller, if that can be told without waiting for the database or the identity provider.
    public Optional<Caller> recognise(String secret) {
        if (isAdminKey(secret)) {
            return Optional.of(Caller.ADMIN);
        }
        return Optional.ofNullable(known.getIfPresent(ByteBuffer.wrap(hash(secret))))
                .filter(found -> found.expires().isAfter(Instant.now()))
                .map(Known::caller);
    }

    public Optional<Caller> authenticate(String secret) {
        return recognise(secret).or(() -> {
            Optional<Known> found = isOurs(secret)
                    ? lookUp(secret)
                    : provider.verify(secret).map(identity -> signIn(identity, Claims.of(secret)));
            found.ifPresent(caller -> known.put(ByteBuffer.wrap(hash(secret)), caller));
            return found.map(Known::caller);
        });
    }

    /// A token that stands for the caller's key, and ends with it at the latest.
    public Token issue(Caller caller) {
        OffsetDateTime end = OffsetDateTime.now(ZoneOffset.UTC).plus(TOKEN_LIFETIME);
        String secret = Secrets.generate(caller.isUnrestricted() ? Secrets.ADMIN_TOKEN : Secrets.TOKEN);
        Sql issue = caller.isUnrestricted()
                ? Sql.of(ISSUE_FOR_ADMIN, hash(secret), end)
                : Sql.of(ISSUE, hash(secret), end, caller.credential());
        return database.first(
                        issue, row -> new Token(secret, Duration.between(Instant.now(), Database.instant(row, 1))))
                .orElseThrow(
                        () -> ErrorCode.UNAUTHENTICATED.error("Tokens are given only for API keys that still hold"));
    }

    private Optional<Known> lookUp(String secret) {
        return database.first(Sql.of(FIND, hash(secret)), row -> {
            if (row.getBoolean(4)) {
                throw ErrorCode.UNAUTHENTICATED.error(HELD);
            }
            String subject = row.getString(1);
            Caller caller = subject == null
                    ? Caller.ADMIN
                    : new Caller(subject, Caller.Token.NONE, row.getObject(2, UUID.class), null);
            return new Known(caller, Database.instant(row, 3));
        });
    }

    private Known signIn(IdentityProvider.Identity identity, Map<String, List<String>> claims) {
        if (database.first(Sql.of("SELECT FROM deletion_hold"), _ -> true).isPresent()) {
            throw ErrorCode.UNAUTHENTICATED.error(HELD);
        }
        String user = new Subject(Subject.Type.USER, identity.name()).toString();
        List<String> groups = identity.groups().stream()
                .filter(Subject::isValid)
                .map(group -> new Subject(Subject.Type.GROUP, group).toString())
                .sorted()
                .toList();
        var _ = database.write(Sql.of(SEEN, user, groups.toArray(String[]::new), Claims.write(claims)));
        return new Known(new Caller(user, new Caller.Token(groups, claims), null, null), identity.expires());
    }

    /// The admin key is part of its tokens' hashes, so that they end when it is changed.
    private byte[] hash(String secret) {
        return Secrets.hash(secret.startsWith(Secrets.ADMIN_TOKEN) ? secret + adminKey : secret);
    }
}
