package io.monodon.api.admin;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.access.CurrentCaller;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.arrow.json.JsonRows;
import io.monodon.base.ErrorCode;
import io.monodon.http.ReplyStream;
import io.monodon.http.Requests;
import io.monodon.model.Name;
import io.monodon.sql.query.Scope;
import io.monodon.sql.statement.FirstRows;
import io.monodon.sql.statement.SqlRequest;
import io.monodon.sql.statement.SqlResult;
import io.monodon.sql.statement.Statements;
import io.monodon.sql.text.Parameters;
import io.monodon.transfer.CsvOutput;
import io.smallrye.common.annotation.RunOnVirtualThread;
import io.vertx.core.http.HttpHeaders;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Objects;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;

/// Runs one SQL statement.
@Path("/api/v1/sql")
@RunOnVirtualThread
public final class SqlResource {
    private final CurrentCaller caller;
    private final Statements statements;
    private final ObjectMapper mapper;

    SqlResource(CurrentCaller caller, Statements statements, ObjectMapper mapper) {
        this.caller = caller;
        this.statements = statements;
        this.mapper = mapper;
    }

    /// @param namespace where a name of one part lies
    public record Body(
            String query,
            @Nullable JsonNode parameters,
            @Nullable Name namespace,
            @Nullable Long timeoutMs,
            @Nullable Long maxRows) {}

    @POST
    public Response run(@Nullable Body given, RoutingContext request) {
        long started = System.nanoTime();
        Body body = AdminJson.given(given);
        long mostRows = Objects.requireNonNullElse(body.maxRows, Long.MAX_VALUE - 1);
        if (mostRows < 0 || (body.timeoutMs != null && body.timeoutMs <= 0)) {
            throw ErrorCode.INVALID_INPUT.error("'max_rows' cannot be negative, and 'timeout_ms' must be positive");
        }
        var statement = new SqlRequest(
                body.query,
                Parameters.of(body.parameters),
                Scope.of(Objects.requireNonNullElse(body.namespace, Name.ROOT)),
                body.timeoutMs == null ? null : Duration.ofMillis(body.timeoutMs),
                // One more row tells whether the result was cut short.
                mostRows == 0 ? 0 : Math.max(mostRows, mostRows + 1));
        return statements.run(caller.get(), statement, Requests.cancellation(request), result -> {
            var rows = new FirstRows(result.rows(), mostRows);
            return switch (String.valueOf(request.request().getHeader(HttpHeaders.ACCEPT))) {
                case Ipc.STREAM_TYPE ->
                    ReplyStream.send(request, 200, Ipc.STREAM_TYPE, output -> Ipc.writeStream(rows, output));
                case CsvOutput.MEDIA_TYPE ->
                    ReplyStream.send(
                            request,
                            200,
                            CsvOutput.MEDIA_TYPE + "; charset=utf-8",
                            output -> CsvOutput.write(rows, output));
                default ->
                    ReplyStream.send(
                            request,
                            200,
                            MediaType.APPLICATION_JSON,
                            output -> Uncheck.run(() -> writeJson(result, rows, started, output)));
            };
        });
    }

    private void writeJson(SqlResult result, FirstRows rows, long started, OutputStream output) throws IOException {
        // It is not closed on a failure, which would end the open brackets and make a short reply look whole.
        JsonGenerator json = mapper.createGenerator(output);
        json.writeStartObject();
        json.writeObjectField("columns", SearchResource.Column.of(rows.schema()));
        json.writeArrayFieldStart("rows");
        JsonRows.writeSums(rows, json);
        json.writeEndArray();
        if (rows.isCutShort()) {
            json.writeBooleanField("truncated", true);
        }
        if (result.changedRows() != null) {
            json.writeNumberField("changed_rows", result.changedRows());
        }
        json.writeNumberField("elapsed_ms", (System.nanoTime() - started) / 1e6);
        json.writeEndObject();
        json.close();
    }
}
