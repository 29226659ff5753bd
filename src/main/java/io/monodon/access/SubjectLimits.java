package io.monodon.access;

import io.monodon.base.Payer;
import io.monodon.db.Database;
import io.monodon.db.Sql;
import io.monodon.model.Caller;
import io.monodon.model.Limits;
import io.monodon.model.Subject;
import jakarta.inject.Singleton;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;

/// Keeps the limits of subjects. Requests are held against them before any statement runs, so each replica has a copy.
@Singleton
public final class SubjectLimits {
    private static final String ALL = """
            SELECT subject, true, requests_per_second, concurrent_requests, embedded_tokens_per_minute FROM subject_limit
            UNION ALL
            SELECT member, false, requests_per_second, concurrent_requests, embedded_tokens_per_minute
            FROM subject_limit JOIN membership ON role = subject""";

    private static final String SET = """
            INSERT INTO subject_limit VALUES (?, ?::bigint, ?::bigint, ?::bigint)
            ON CONFLICT (subject) DO UPDATE SET requests_per_second = excluded.requests_per_second,
                concurrent_requests = excluded.concurrent_requests,
                embedded_tokens_per_minute = excluded.embedded_tokens_per_minute""";

    private static final String CLEAR = """
            WITH gone AS (DELETE FROM subject_limit WHERE subject = ?) SELECT FROM subject WHERE name = ?""";

    private static final String ENSURE =
            "WITH added AS (INSERT INTO subject (name) SELECT ? WHERE ? ON CONFLICT DO NOTHING) SELECT";

    private static final String PAYER = """
            SELECT name, groups FROM subject
            WHERE name = coalesce((SELECT subject FROM privilege WHERE entry_id = ?::uuid AND privilege = 'OWN'), ?)""";

    private final Database database;
    private final Gatekeeper gatekeeper;
    private volatile Copy copy = new Copy(Map.of(), Map.of(), false);

    SubjectLimits(Database database, Gatekeeper gatekeeper) {
        this.database = database;
        this.gatekeeper = gatekeeper;
    }

    private record Copy(Map<String, Limits> own, Map<String, Limits> byRoles, boolean limitsTokens) {}

    /// @param effective with those of its roles, and of the groups in a user's latest token
    public record Described(Limits own, Limits effective) {}

    public synchronized void refresh() {
        var own = new HashMap<String, Limits>();
        var byRoles = new HashMap<String, Limits>();
        var _ = database.query(
                Sql.of(ALL),
                row -> (row.getBoolean(2) ? own : byRoles)
                        .merge(
                                row.getString(1),
                                new Limits(
                                        row.getObject(3, Long.class),
                                        row.getObject(4, Long.class),
                                        row.getObject(5, Long.class)),
                                Limits::lowest));
        copy = new Copy(
                own, byRoles, own.values().stream().anyMatch(limits -> limits.embeddedTokensPerMinute() != null));
    }

    /// Each limit is the caller's own, or else the lowest of its groups and roles. This runs no SQL.
    public Limits of(String caller, List<String> groups) {
        Copy now = copy;
        if (now.own.isEmpty()) {
            return Limits.NONE;
        }
        Limits inherited = now.byRoles.getOrDefault(caller, Limits.NONE);
        for (String group : groups) {
            inherited = inherited
                    .lowest(now.own.getOrDefault(group, Limits.NONE))
                    .lowest(now.byRoles.getOrDefault(group, Limits.NONE));
        }
        return now.own.getOrDefault(caller, Limits.NONE).orElse(inherited);
    }

    public boolean limitsTokens() {
        return copy.limitsTokens;
    }

    /// The subject that answers for some work, with its limits: the caller, or for the server's own a table's owner.
    public Optional<Map.Entry<String, Limits>> answering(Payer payer) {
        UUID owned = payer.caller().equals(Caller.SYSTEM.name()) ? payer.jobTable() : null;
        return database.first(
                Sql.of(PAYER, owned, payer.caller()),
                row -> Map.entry(row.getString(1), of(row.getString(1), Database.texts(row, 2))));
    }

    /// Anyone may see their own.
    public Described describe(Caller caller, Subject subject) {
        if (caller.name().equals(subject.toString())) {
            gatekeeper.verify(caller);
        } else {
            gatekeeper.administer(caller);
        }
        refresh();
        Limits effective = answering(new Payer(subject.toString(), null))
                .orElseThrow(() -> Subjects.missing(subject))
                .getValue();
        return new Described(copy.own.getOrDefault(subject.toString(), Limits.NONE), effective);
    }

    public void set(Caller caller, Subject subject, Limits limits) {
        gatekeeper.administer(caller);
        String name = subject.toString();
        AuditLog.apply(
                database,
                caller,
                "set_limits",
                null,
                "%s: requests_per_second %s, concurrent_requests %s, embedded_tokens_per_minute %s"
                        .formatted(
                                name,
                                Objects.toString(limits.requestsPerSecond(), "none"),
                                Objects.toString(limits.concurrentRequests(), "none"),
                                Objects.toString(limits.embeddedTokensPerMinute(), "none")),
                () -> Subjects.missing(subject),
                Sql.of(ENSURE, name, subject.isExternal()),
                limits.equals(Limits.NONE)
                        ? Sql.of(CLEAR, name, name)
                        : Sql.of(
                                SET,
                                name,
                                limits.requestsPerSecond(),
                                limits.concurrentRequests(),
                                limits.embeddedTokensPerMinute()));
        refresh();
    }
}
