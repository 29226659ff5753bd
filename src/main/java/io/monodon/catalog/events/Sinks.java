package io.monodon.catalog.events;

import static java.util.Objects.requireNonNull;

import io.monodon.access.AuditLog;
import io.monodon.access.Gatekeeper;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.db.Records;
import io.monodon.model.Caller;
import io.monodon.model.Name;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/// Makes, lists, pauses and deletes sinks. A sink is sent events whatever their grants, so all of this is for
/// administrators.
@Singleton
public record Sinks(Gatekeeper gatekeeper, Events events, EventLog log, EventSettings settings) {
    private static final int MOST = 100;

    /// @param after as for reading events, but the default is `now`
    public record NewSink(
            String name,
            @Nullable String url,
            @Nullable String topic,
            @Nullable Name entry,
            @Nullable List<String> types,
            @Nullable String after) {}

    public Sink create(Caller caller, NewSink wanted) {
        gatekeeper.administer(caller);
        String name = wanted.name();
        if (!name.matches("\\w[\\w.-]{0,99}")) {
            throw ErrorCode.INVALID_INPUT.error(
                    "A sink's name is up to 100 letters, digits, dots, dashes and underscores, and begins with no dot or dash");
        }
        String target = checkTarget(wanted.url(), wanted.topic());
        EventFilter filter = events.admit(
                caller,
                Objects.requireNonNullElse(wanted.entry(), Name.ROOT),
                Objects.requireNonNullElse(wanted.types(), List.of()));
        long position = position(Objects.requireNonNullElse(wanted.after(), "now"));
        String secret = wanted.url() == null ? null : Webhook.newSecret();
        AuditLog.apply(caller, "create_sink", filter.entry(), name + " to " + target, () -> missing(name), () -> {
            if (SinkRecord.count("name", name) > 0) {
                throw ErrorCode.CONFLICT.error("The sink '" + name + "' exists already");
            }
            if (SinkRecord.count() >= MOST) {
                throw ErrorCode.LIMIT_EXCEEDED.error("There can be at most " + MOST + " sinks");
            }
            var sink = new SinkRecord();
            sink.id = UUID.randomUUID();
            sink.name = name;
            sink.url = wanted.url();
            sink.secret = secret;
            sink.topic = wanted.topic();
            sink.entry = filter.entry().id();
            sink.entryId = filter.entryId();
            sink.types = filter.types();
            sink.position = position;
            sink.persist();
        });
        return Sink.of(find(name), secret);
    }

    /// Returns what the audit log may say of it.
    private String checkTarget(@Nullable String url, @Nullable String topic) {
        if (url != null && topic == null) {
            return WebhookOrigins.origin(settings.webhooks().check(url));
        }
        if (url == null && topic != null) {
            KafkaTopic.check(settings.kafka(), topic);
            return "the topic " + topic;
        }
        throw ErrorCode.INVALID_INPUT.error("A sink has either a 'url' or a 'topic'");
    }

    /// Reading from a position fails unless the log has it.
    private long position(String after) {
        long position = requireNonNull(Events.position(after, log.advance()));
        var _ = log.read(Caller.SYSTEM, new EventFilter(Name.ROOT, null, List.of()), position, 1);
        return position;
    }

    public List<Sink> list(Caller caller) {
        gatekeeper.administer(caller);
        List<SinkRecord> all = Records.call(() -> SinkRecord.list("order by name"));
        return all.stream().map(row -> Sink.of(row, null)).toList();
    }

    public Sink describe(Caller caller, String name) {
        gatekeeper.administer(caller);
        return Sink.of(find(name), null);
    }

    public Sink pause(Caller caller, String name) {
        gatekeeper.administer(caller);
        change(caller, "pause_sink", name, "", () -> SinkRecord.update("paused = true where name = ?1", name));
        return Sink.of(find(name), null);
    }

    /// Has a paused or failing sink tried at once.
    ///
    /// @param after where it goes on from, if not from where it was
    public Sink resume(Caller caller, String name, @Nullable String after) {
        gatekeeper.administer(caller);
        Long position = after == null ? null : position(after);
        change(caller, "resume_sink", name, position == null ? "" : " after " + position, () -> {
            if (position != null) {
                SinkRecord.update("position = ?1, sent = ?2 where name = ?3", position, List.<Long>of(), name);
            }
            return SinkRecord.update(
                    "paused = false, failures = 0, error = null, due = ?1 where name = ?2", Records.now(), name);
        });
        return Sink.of(find(name), null);
    }

    public void delete(Caller caller, String name) {
        gatekeeper.administer(caller);
        change(caller, "delete_sink", name, "", () -> SinkRecord.delete("name", name));
    }

    private static void change(Caller caller, String action, String name, String more, LongSupplier change) {
        AuditLog.apply(
                caller, action, null, name + more, () -> missing(name), () -> Records.expectRows(change.getAsLong()));
    }

    private static SinkRecord find(String name) {
        return Records.call(() -> SinkRecord.find("name", name).<SinkRecord>firstResultOptional())
                .orElseThrow(() -> missing(name));
    }

    private static MonodonException missing(String name) {
        return ErrorCode.NOT_FOUND.error("There is no sink '" + name + "'");
    }
}
