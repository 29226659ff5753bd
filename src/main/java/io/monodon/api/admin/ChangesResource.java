package io.monodon.api.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.access.CurrentCaller;
import io.monodon.access.Permit;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Fields;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.arrow.json.JsonRows;
import io.monodon.base.ErrorCode;
import io.monodon.base.MemoryBudget;
import io.monodon.changes.Consumers;
import io.monodon.derive.diff.ColumnChange;
import io.monodon.http.ReplyStream;
import io.monodon.http.Requests;
import io.monodon.model.Action;
import io.monodon.model.Name;
import io.monodon.tables.read.TableChanges;
import io.monodon.tables.read.TableReads;
import io.monodon.tables.read.VersionName;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.commons.io.function.Uncheck;
import org.jboss.resteasy.reactive.RestPath;
import org.jspecify.annotations.Nullable;

/// What has changed between two versions of a table: all the rows, or a summary.
@Path("/api/v1/tables/{id}")
@RunOnVirtualThread
public final class ChangesResource {
    private static final int USUAL_ROWS = 1000;
    private static final int MOST_ROWS = 100_000;
    private static final int USUAL_SAMPLES = 5;
    private static final int MOST_SAMPLES = 100;

    private final CurrentCaller caller;
    private final TableReads reads;
    private final Consumers consumers;
    private final MemoryBudget budget;
    private final ObjectMapper mapper;

    ChangesResource(
            CurrentCaller caller, TableReads reads, Consumers consumers, MemoryBudget budget, ObjectMapper mapper) {
        this.caller = caller;
        this.reads = reads;
        this.consumers = consumers;
        this.budget = budget;
        this.mapper = mapper;
    }

    public record FeedRequest(
            @Nullable JsonNode from,
            @Nullable String consumer,
            @Nullable JsonNode to,
            @Nullable List<String> columns,
            @Nullable String filter,
            @Nullable Integer limit,
            @Nullable String after) {}

    public record DiffRequest(
            JsonNode from,
            @Nullable JsonNode to,
            @Nullable List<String> columns,
            @Nullable String filter,
            @Nullable Integer samples) {}

    public record Column(String name, String type, boolean nullable) {
        private static @Nullable Column of(@Nullable Field field) {
            return field == null ? null : new Column(field.getName(), Fields.describe(field), field.isNullable());
        }
    }

    public record SchemaChange(
            ColumnChange.Change change,
            @Nullable Column before,
            @Nullable Column after) {}

    /// What `after` holds. It has both versions, so that later commits do not move the pages.
    private record Token(String from, String to, TableChanges.Position position) {
        String encode() {
            String plain = String.join(" ", from, to, "" + position.fingerprint(), "" + position.candidate());
            return Base64.getUrlEncoder().withoutPadding().encodeToString(plain.getBytes(UTF_8));
        }

        static Token decode(String token) {
            try {
                String[] parts = new String(Base64.getUrlDecoder().decode(token), UTF_8).split(" ", 4);
                return new Token(
                        parts[0],
                        parts[1],
                        new TableChanges.Position(Long.parseLong(parts[2]), Long.parseLong(parts[3])));
            } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
                throw ErrorCode.INVALID_INPUT.error("'after' must be the 'next' of the page before", e);
            }
        }
    }

    @POST
    @Path("changes")
    public Response feed(@RestPath Name id, @Nullable FeedRequest given, RoutingContext request) {
        FeedRequest body = AdminJson.given(given);
        Permit table = body.consumer == null ? caller.admitUnderRules(Action.READ, id) : caller.admit(Action.READ, id);
        boolean arrow = Ipc.STREAM_TYPE.equals(request.request().getHeader(HttpHeaders.ACCEPT));
        int limit = Objects.requireNonNullElse(body.limit, USUAL_ROWS);
        if (limit < 2 || limit > MOST_ROWS) {
            throw ErrorCode.INVALID_INPUT.error("'limit' must be from 2 to " + MOST_ROWS);
        }
        if (arrow && body.limit != null) {
            throw ErrorCode.INVALID_INPUT.error("An Arrow stream has all the rows, and takes no 'limit'");
        }
        Token token = body.after == null ? null : Token.decode(body.after);
        TableChanges changes = open(table, body, token);
        request.response().putHeader("x-monodon-from", changes.from().label());
        request.response().putHeader("x-monodon-to", changes.to().label());
        return budget.run(caller.get().name(), Requests.cancellation(request), execution -> {
            TableChanges.Rows page =
                    changes.page(token == null ? null : token.position, arrow ? Long.MAX_VALUE : limit, execution);
            try (BatchStream rows = page.stream()) {
                return arrow
                        ? ReplyStream.send(request, 200, Ipc.STREAM_TYPE, output -> Ipc.writeStream(rows, output))
                        : sendJson(
                                request,
                                changes,
                                "rows",
                                rows,
                                () -> page.rest()
                                        .get()
                                        .map(rest -> new Token(
                                                changes.from().label(),
                                                changes.to().label(),
                                                rest))
                                        .map(next -> Map.of("next", next.encode()))
                                        .orElse(Map.of()));
            }
        });
    }

    private TableChanges open(Permit table, FeedRequest body, @Nullable Token token) {
        VersionName from = version(body.from, "from");
        VersionName to = version(body.to, "to");
        if (token != null) {
            return reads.changes(
                    table, VersionName.parse(token.from), VersionName.parse(token.to), body.columns, body.filter);
        }
        if ((from == null) == (body.consumer == null)) {
            throw ErrorCode.INVALID_INPUT.error("Give either 'from' or 'consumer'");
        }
        return from != null
                ? reads.changes(table, from, to, body.columns, body.filter)
                : consumers.changes(table, requireNonNull(body.consumer), to, body.columns, body.filter);
    }

    @POST
    @Path("diff")
    public Response diff(@RestPath Name id, @Nullable DiffRequest given, RoutingContext request) {
        DiffRequest body = AdminJson.given(given);
        Permit table = caller.admitUnderRules(Action.READ, id);
        int samples = Objects.requireNonNullElse(body.samples, USUAL_SAMPLES);
        if (samples < 0 || samples > MOST_SAMPLES) {
            throw ErrorCode.INVALID_INPUT.error("'samples' must be from 0 to " + MOST_SAMPLES);
        }
        TableChanges changes = reads.changes(
                table, VersionName.parse(body.from, "from"), version(body.to, "to"), body.columns, body.filter);
        return budget.run(caller.get().name(), Requests.cancellation(request), execution -> {
            TableChanges.Summary summary = changes.summarize(samples, execution);
            try (BatchStream rows = summary.samples()) {
                return sendJson(request, changes, "samples", rows, () -> Map.of("counts", summary.counts()));
            }
        });
    }

    private static @Nullable VersionName version(@Nullable JsonNode given, String field) {
        return given == null || given.isNull() ? null : VersionName.parse(given, field);
    }

    /// @param last the fields that follow the rows
    private Response sendJson(
            RoutingContext request,
            TableChanges changes,
            String rowsField,
            BatchStream rows,
            Supplier<Map<String, ?>> last) {
        return ReplyStream.send(
                request,
                200,
                MediaType.APPLICATION_JSON,
                output -> Uncheck.run(() -> {
                    // It is not closed on a failure, which would end the open brackets and make a short reply look
                    // whole.
                    JsonGenerator json = mapper.createGenerator(output);
                    json.writeStartObject();
                    json.writeStringField("from", changes.from().label());
                    json.writeStringField("to", changes.to().label());
                    json.writeObjectField(
                            "schema_changes",
                            changes.columnChanges().stream()
                                    .map(column -> new SchemaChange(
                                            column.change(), Column.of(column.before()), Column.of(column.after())))
                                    .toList());
                    json.writeObjectField("columns", SearchResource.Column.of(rows.schema()));
                    json.writeArrayFieldStart(rowsField);
                    JsonRows.write(rows, json);
                    json.writeEndArray();
                    for (Map.Entry<String, ?> field : last.get().entrySet()) {
                        json.writeObjectField(field.getKey(), field.getValue());
                    }
                    json.writeEndObject();
                    json.close();
                }));
    }
}
