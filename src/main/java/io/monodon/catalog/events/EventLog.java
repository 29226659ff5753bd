package io.monodon.catalog.events;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.db.Database;
import io.monodon.db.Rights;
import io.monodon.db.Sql;
import io.monodon.model.Caller;
import io.monodon.model.Name;
import io.monodon.model.Privilege;
import jakarta.inject.Singleton;
import java.io.UncheckedIOException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The statements on the log of events. None of them keeps anything in its session.
@Singleton
public record EventLog(Database database, EventSettings settings) {
    private static final ObjectMapper JSON = new ObjectMapper();

    /// The most positions that one statement searches.
    private static final int SPAN = 5000;

    /// Grants are shown to those who may list them, and all else to those who may describe the entry.
    private static final String NEEDED = """
            CASE WHEN e.type LIKE 'grant.%%' THEN %s WHEN e.kind = 'NAMESPACE' THEN %s || '{CREATE}' ELSE %2$s END""".formatted(implying(Privilege.GRANT), implying(Privilege.DESCRIBE));

    /// The namespaces on the way to a grant may be described too.
    private static final String ON_THE_WAY =
            "e.kind = 'NAMESPACE' AND e.type LIKE 'entry.%' AND e.entry_id IN (SELECT id FROM reach)";

    /// An event names the place where its entry was, so the caller's grants must reach both that and where it is now.
    private static final String VISIBLE = "CASE WHEN %s THEN %s ELSE false END OR %s"
            .formatted(allowed("e.scope"), allowed("coalesce((place_of(e.entry_id)).scope, e.scope)"), ON_THE_WAY);

    /// The log's own row comes even if no event does, so that one snapshot says whether the position still holds.
    private static final String READ =
            Rights.ME + Rights.REACH + """
            , asked AS MATERIALIZED (
                SELECT source, last, expired, coalesce(?::bigint, expired) AS start, ?::boolean AS unrestricted,
                  ?::text[] AS prefix, ?::uuid AS top, ?::text[] AS types
                FROM event_log),
              span AS MATERIALIZED (
                SELECT *, start = expired OR EXISTS (SELECT FROM event WHERE position = start) AS known,
                  greatest(start, (
                    SELECT max(position) FROM event
                    WHERE position <= (SELECT min(position) FROM event WHERE position > start) + %d)) AS stop
                FROM asked)
            SELECT source, last, expired, start, known, stop, found.* FROM span LEFT JOIN LATERAL (
                SELECT position, at, type, entry_id, kind, name, shown.old_name, details
                FROM event e, LATERAL (
                    SELECT CASE WHEN e.old_name IS NULL OR unrestricted OR %s OR %s THEN e.old_name END AS old_name) shown
                WHERE known AND position > start AND position <= stop AND (SELECT valid FROM me) AND CASE
                    WHEN types <> '{}' AND type <> ALL (types) THEN false
                    WHEN type = 'catalog.restored' THEN true
                    WHEN prefix IN (name[:cardinality(prefix)], shown.old_name[:cardinality(prefix)]) OR top = ANY (scope)
                    THEN unrestricted OR %s END
                ORDER BY position LIMIT ?) found ON true
            ORDER BY position""".formatted(SPAN, allowed("e.old_scope"), ON_THE_WAY, VISIBLE);

    private record Row(long last, long stop, @Nullable Event event) {}

    private static String allowed(String ids) {
        return Rights.on(ids) + " && " + NEEDED;
    }

    private static String implying(Privilege needed) {
        return Stream.of(Privilege.values())
                .filter(privilege -> privilege.implied().contains(needed))
                .map(Privilege::name)
                .collect(Collectors.joining(",", "'{", "}'::text[]"));
    }

    /// Gives positions to the events that have committed, and returns the last position.
    long advance() {
        return database.query(Sql.of("SELECT number_events()"), row -> row.getLong(1))
                .getFirst();
    }

    /// Searches a part of the log for what the caller may see, so the page may be empty though more follows.
    ///
    /// @param after null for the oldest event that is kept
    EventPage read(Caller caller, EventFilter filter, @Nullable Long after, int limit) {
        Sql statement = Rights.of(
                caller,
                READ,
                after,
                caller.isUnrestricted(),
                filter.entry().parts().toArray(String[]::new),
                filter.entryId(),
                filter.types().toArray(String[]::new),
                limit);
        List<Row> rows = database.query(statement, EventLog::row);
        List<Event> events =
                rows.stream().map(Row::event).filter(Objects::nonNull).toList();
        long next = events.size() == limit
                ? events.getLast().position()
                : rows.getFirst().stop();
        return new EventPage(events, next, next < rows.getFirst().last());
    }

    private static Row row(ResultSet row) throws SQLException {
        if (!row.getBoolean("known")) {
            throw unknown(row.getLong("start"), row.getLong("expired"));
        }
        return new Row(row.getLong("last"), row.getLong("stop"), row.getObject("position") == null ? null : event(row));
    }

    private static MonodonException unknown(long position, long expired) {
        String why = position < expired
                ? "has expired: the events up to " + expired + " are no longer kept"
                : "is not in the log: it is another catalog's, or came after the backup that this one was restored from";
        return ErrorCode.INVALID_STATE.error(
                "Position %d %s. Leave out 'after' to read from the oldest event, or send 'now'"
                        .formatted(position, why));
    }

    private static Event event(ResultSet row) throws SQLException {
        long position = row.getLong("position");
        UUID entry = row.getObject("entry_id", UUID.class);
        String id = new Name(Database.texts(row, row.findColumn("name"))).id();
        ObjectNode json = JSON.createObjectNode()
                .put("specversion", "1.0")
                .put("id", Long.toString(position))
                .put("source", "urn:uuid:" + row.getString("source"))
                .put("type", EventType.PREFIX + row.getString("type"))
                .put("subject", id)
                .put("time", Database.instant(row, row.findColumn("at")).toString())
                .put("datacontenttype", "application/json");
        ObjectNode data = json.putObject("data")
                .put("id", id)
                .put("uuid", entry.toString())
                .put("kind", row.getString("kind").toLowerCase(Locale.ROOT));
        if (row.getArray("old_name") != null) {
            data.put("previous_id", new Name(Database.texts(row, row.findColumn("old_name"))).id());
        }
        try {
            data.setAll(JSON.readValue(row.getString("details"), ObjectNode.class));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
        return new Event(position, entry, json);
    }

    /// Deletes the events that are older than the retention.
    public void expire() {
        Sql some = Sql.of(
                "SELECT expire_events(? * interval '1 second')",
                settings.retention().toSeconds());
        while (database.query(some, row -> row.getBoolean(1)).getFirst()) {
            // Each statement is kept short.
        }
    }
}
