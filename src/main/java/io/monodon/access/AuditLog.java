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
import java.util.Locale;
import java.util.Map;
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
            INSERT INTO audit_event (caller, action, object, allowed, detail, status, count)
            SELECT * FROM unnest(?::text[], ?::text[], ?::text[], ?::boolean[], ?::text[], ?::integer[], ?::integer[])""";

    private static final String MATCHING = """
            from AuditRecord logged where number < ?1 and event.caller = coalesce(?2, event.caller)
            and event.action = coalesce(?3, event.action) and event.allowed = coalesce(?4, event.allowed)
            and logged.at between coalesce(?5, logged.at) and coalesce(?6, logged.at)
            and locate(?7, coalesce(event.object, '') || '.') = 1 order by number desc""";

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

    /// A field that is null matches everything. `object` matches what is below it too.
    public record Filter(
            @Nullable String caller,
            @Nullable Name object,
            @Nullable String action,
            @Nullable Boolean allowed,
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
        check(missing, Records.write(() -> {
            change.run();
            var logged = new AuditRecord();
            logged.event = AuditEvent.done(caller, action, object, detail);
            logged.persist();
        }));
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
    }

    private static void check(Supplier<MonodonException> missing, Outcome outcome) {
        switch (outcome) {
            case APPLIED -> {}
            case STALE, ORPHAN -> throw missing.get();
            case DUPLICATE, OVERLAP -> throw ErrorCode.CONFLICT.error("Another change came first");
            case UNKNOWN -> throw ErrorCode.COMMIT_UNKNOWN.error("The database did not say whether the change applied");
        }
    }

    /// Records an event now, or fails.
    public void record(Caller caller, String action, Name object, String detail) {
        apply(
                database,
                caller,
                action,
                object,
                detail,
                () -> ErrorCode.UNAVAILABLE.error("The audit log cannot be written"));
    }

    /// Notes an event for the next flush. This never waits.
    public void note(AuditEvent event) {
        note(event, 1);
    }

    /// Notes what a request that has ended was allowed and denied.
    ///
    /// @param status null if the client left before the reply
    public void noteRequest(Caller caller, AuditTrail trail, String request, @Nullable Integer status) {
        if (status != null && status == 401) {
            note(AuditEvent.unauthenticated(caller.name()));
        }
        trail.drainTo(step -> note(new AuditEvent(
                caller.name(),
                step.action().name().toLowerCase(Locale.ROOT),
                step.name().id(),
                step.allowed(),
                request,
                status)));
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
        String matching = filter.caller() == null ? MATCHING : MATCHING.replace("coalesce(?2, event.caller)", "?2");
        List<AuditRecord> found = Records.call(() -> AuditRecord.find(
                        matching,
                        before,
                        filter.caller,
                        filter.action,
                        filter.allowed,
                        filter.since,
                        filter.until,
                        below)
                .page(0, limit)
                .list());
        return found.stream()
                .map(row -> new Recorded(row.number, row.at, row.count, row.event))
                .toList();
    }

    public void expire() {
        var _ = Records.write(() -> AuditRecord.delete("at < ?1", Records.now().minus(periods.audit())));
    }
}
