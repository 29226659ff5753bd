package io.monodon.access;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.db.Database;
import io.monodon.db.Outcome;
import io.monodon.db.Records;
import io.monodon.db.Sql;
import io.monodon.model.AuditTrail;
import io.monodon.model.Caller;
import io.monodon.model.Name;
import io.monodon.model.Periods;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/// The record of requests, denials, vended credentials and changes of access.
///
/// A change of access and a vended credential are recorded before they take effect. Requests are many, so theirs are
/// gathered and written by [#flush], equal ones as one row with a count.
@Singleton
public final class AuditLog {
    private static final Logger LOG = Logger.getLogger(AuditLog.class);
    /// While the database is away, events wait in memory up to about this many characters.
    private static final long MOST_WAITING = 16 << 20;

    private static final String INSERT = """
            INSERT INTO audit_event (caller, action, object, allowed, outcome, detail, status, count)
            SELECT * FROM unnest(
                ?::text[], ?::text[], ?::text[], ?::boolean[], ?::text[], ?::text[], ?::integer[], ?::integer[])""";

    private static final String MATCHING = """
            SELECT number, at, count, caller, action, object, allowed, ended, detail, status
            FROM audit_event, coalesce(outcome, implied_outcome(allowed, status, detail)) ended
            WHERE number < ? AND caller = coalesce(?, caller) AND action = coalesce(?, action) AND allowed = coalesce(?, allowed)
                AND at BETWEEN coalesce(?::timestamptz, at) AND coalesce(?::timestamptz, at)
                AND starts_with(coalesce(object, '') || '.', ?) AND ended = coalesce(?, ended)
                AND strpos(lower(concat_ws(' ', caller, action, object, detail)), lower(?)) > 0
            ORDER BY number DESC LIMIT ?""";

    private final Database database;
    private final Gatekeeper gatekeeper;
    private final Periods periods;
    private final Lock flushing = new ReentrantLock();
    private Map<AuditEvent, Integer> waiting = new LinkedHashMap<>();
    private long waitingSize;
    private long lost;

    public AuditLog(Database database, Gatekeeper gatekeeper, Periods periods) {
        this.database = database;
        this.gatekeeper = gatekeeper;
        this.periods = periods;
    }

    /// A field that is null matches everything. `object` matches what is below it too, and `search` any
    /// part of the caller, action, object or detail.
    public record Filter(
            @Nullable String caller,
            @Nullable Name object,
            @Nullable String action,
            @Nullable Boolean allowed,
            AuditEvent.@Nullable Outcome outcome,
            @Nullable String search,
            @Nullable Instant since,
            @Nullable Instant until) {}

    public record Recorded(
            long number,
            Instant at,
            int count,
            @JsonUnwrapped AuditEvent event) {}

    /// Applies a change of records and logs it, in one transaction. If it finds a row lacking, `missing` is thrown.
    public static void apply(
            Caller caller,
            String action,
            @Nullable Name object,
            String detail,
            Supplier<MonodonException> missing,
            Runnable change) {
        apply(caller, action, object, missing, () -> {
            change.run();
            return detail;
        });
    }

    /// The same for a change that returns its own detail.
    static void apply(
            Caller caller,
            String action,
            @Nullable Name object,
            Supplier<MonodonException> missing,
            Supplier<String> change) {
        check(missing, Records.write(() -> {
            String detail = change.get();
            var logged = new AuditRecord();
            logged.event = AuditEvent.done(caller, action, object, detail);
            logged.persist();
        }));
        AuditNotes.logged(caller, object);
    }

    /// The same for a change in plain SQL, each of whose statements must find a row.
    public static void apply(
            Database database,
            Caller caller,
            String action,
            @Nullable Name object,
            String detail,
            Supplier<MonodonException> missing,
            Sql... change) {
        Sql log = insert(Map.of(AuditEvent.done(caller, action, object, detail), 1));
        check(
                missing,
                database.write(Stream.concat(Stream.of(change), Stream.of(log)).toList()));
        AuditNotes.logged(caller, object);
    }

    private static void check(Supplier<MonodonException> missing, Outcome outcome) {
        switch (outcome) {
            case APPLIED -> {}
            case STALE, ORPHAN -> throw missing.get();
            case DUPLICATE, OVERLAP -> throw ErrorCode.CONFLICT.error("Another change came first");
            case UNKNOWN -> throw ErrorCode.COMMIT_UNKNOWN.error("The database did not say whether the change applied");
        }
    }

    /// Records an event now, beside that of its request, or fails.
    public void record(Caller caller, String action, Name object, String detail) {
        check(
                () -> ErrorCode.UNAVAILABLE.error("The audit log cannot be written"),
                database.write(insert(Map.of(AuditEvent.done(caller, action, object, detail), 1))));
    }

    /// Notes an event for the next flush. This never waits.
    public void note(AuditEvent event) {
        note(event, 1);
    }

    /// Notes the events of a request that has ended.
    public void noteRequest(AuditedRequest request, AuditTrail trail) {
        if (Objects.equals(request.status(), 401)) {
            note(AuditEvent.unauthenticated(request.caller()));
        }
        trail.drainTo(notes -> request.describe(notes, this::note));
    }

    private synchronized void note(AuditEvent event, int count) {
        boolean repeat = waiting.containsKey(event);
        if (!repeat && waitingSize > MOST_WAITING) {
            lost += count;
            return;
        }
        waitingSize += repeat
                ? 0
                : 100 + event.detail().length() + String.valueOf(event.object()).length();
        waiting.merge(event, count, Integer::sum);
    }

    public void flush() {
        flushing.lock();
        try {
            Map<AuditEvent, Integer> events = take();
            boolean written = false;
            try {
                written = events.isEmpty() || database.write(insert(events)) == Outcome.APPLIED;
            } finally {
                if (!written) {
                    events.forEach(this::note);
                }
            }
        } finally {
            flushing.unlock();
        }
    }

    private synchronized Map<AuditEvent, Integer> take() {
        if (lost > 0) {
            LOG.errorf("%d audit events were lost, since the database did not take them in time", lost);
        }
        Map<AuditEvent, Integer> taken = waiting;
        waiting = new LinkedHashMap<>();
        waitingSize = 0;
        lost = 0;
        return taken;
    }

    private static Sql insert(Map<AuditEvent, Integer> counts) {
        Set<AuditEvent> events = counts.keySet();
        return Sql.of(
                INSERT,
                events.stream().map(AuditEvent::caller).toArray(String[]::new),
                events.stream().map(AuditEvent::action).toArray(String[]::new),
                events.stream().map(AuditEvent::object).toArray(String[]::new),
                events.stream().map(AuditEvent::allowed).toArray(Boolean[]::new),
                events.stream().map(event -> event.outcome().name()).toArray(String[]::new),
                events.stream().map(AuditEvent::detail).toArray(String[]::new),
                events.stream().map(AuditEvent::status).toArray(Integer[]::new),
                counts.values().toArray(Integer[]::new));
    }

    /// The newest events before the one numbered `before`.
    public List<Recorded> query(Caller caller, Filter filter, long before, int limit) {
        gatekeeper.administer(caller);
        flush();
        String below = filter.object() == null || filter.object().isRoot()
                ? ""
                : filter.object().id() + ".";
        // The plain comparison lets the index find one caller's events.
        Sql matching = Sql.of(
                filter.caller == null ? MATCHING : MATCHING.replace("coalesce(?, caller)", "?"),
                before,
                filter.caller,
                filter.action,
                filter.allowed,
                Objects.toString(filter.since, null),
                Objects.toString(filter.until, null),
                below,
                Objects.toString(filter.outcome, null),
                Objects.toString(filter.search, ""),
                limit);
        return database.query(
                matching,
                row -> new Recorded(
                        row.getLong(1),
                        Database.instant(row, 2),
                        row.getInt(3),
                        new AuditEvent(
                                row.getString(4),
                                row.getString(5),
                                row.getString(6),
                                row.getBoolean(7),
                                AuditEvent.Outcome.valueOf(row.getString(8)),
                                row.getString(9),
                                row.getObject(10, Integer.class))));
    }

    public void expire() {
        var _ = Records.write(() -> AuditRecord.delete("at < ?1", Records.now().minus(periods.audit())));
    }
}
