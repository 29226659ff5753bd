package io.monodon.api.flight;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.base.ErrorCode;
import io.monodon.base.MemoryBudget;
import io.monodon.base.MonodonException;
import io.monodon.sql.statement.SqlRequest;
import io.monodon.sql.statement.SqlResult;
import io.monodon.sql.statement.Statements;
import io.monodon.sql.text.Parameters;
import jakarta.inject.Singleton;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.apache.arrow.vector.types.pojo.Schema;

/// Runs the statements of Flight's calls.
@Singleton
record StatementCalls(Statements statements, MemoryBudget budget, RunningQueries running) {
    /// Plans a query, or runs a write: clients need not fetch a result, and may fetch one twice.
    Offer offer(Statement statement, Call call) {
        if (onlyReads(statement, call)) {
            return new Offer(schemaOf(statement, call), new Ticket(UUID.randomUUID(), statement, null).pack());
        }
        return run(statement, only(statement, call), Long.MAX_VALUE, call, result -> {
            var rows = new ByteArrayOutputStream();
            Ipc.writeStream(result.rows(), rows);
            return new Offer(result.rows().schema(), new Ticket(null, null, rows.toByteArray()).pack());
        });
    }

    /// A write has no columns until it runs.
    Schema schemaOf(Statement statement, Call call) {
        return onlyReads(statement, call) ? schemaOf(statement, only(statement, call), call) : new Schema(List.of());
    }

    Schema schemaOf(Statement query, Parameters parameters, Call call) {
        return run(query, parameters, 0, call, result -> {
            // A result that is left before its end would cost its worker.
            Batches.forEach(result.rows(), _ -> {});
            return result.rows().schema();
        });
    }

    void fetch(Ticket ticket, Call call) {
        byte[] result = ticket.result();
        if (result != null) {
            budget.run(call.caller().name(), call.cancellation(), execution -> {
                try (BatchStream rows = Ipc.read(new ByteArrayInputStream(result), execution.allocator())) {
                    Rows.send(rows, call);
                    return rows;
                }
            });
        } else if (onlyReads(requireNonNull(ticket.query()), call)) {
            running.run(requireNonNull(ticket.id()), call, () -> stream(requireNonNull(ticket.query()), call));
        } else {
            throw ErrorCode.INVALID_INPUT.error("A ticket cannot hold a write");
        }
    }

    /// Runs a statement of any kind, and sends its rows in the same call.
    void stream(Statement statement, Call call) {
        Optional<String> after = Dialect.of(call).queryAfter(statement.query());
        if (after.isPresent()) {
            update(statement, call);
            stream(Statement.of(after.get(), ByteString.EMPTY), call);
            return;
        }
        Parameters parameters = only(statement, call);
        if (onlyReads(statement, call)) {
            // The SDK gives its caller a handle to cancel with once these headers arrive.
            call.beginReply();
        }
        run(statement, parameters, Long.MAX_VALUE, call, result -> {
            Rows.send(result.rows(), call);
            return result;
        });
    }

    /// Runs a statement once for each row of its parameters, each time as a commit of its own, and counts the rows that
    /// have changed.
    long update(Statement statement, Call call) {
        List<Parameters> runs = parameters(statement, call);
        long changed = 0;
        for (int done = 0; done < runs.size(); done++) {
            try {
                changed += run(statement, runs.get(done), Long.MAX_VALUE, call, result -> {
                    Batches.forEach(result.rows(), _ -> {});
                    return Objects.requireNonNullElse(result.changedRows(), 0L);
                });
            } catch (MonodonException e) {
                if (done == 0) {
                    throw e;
                }
                // Clients may send a call again after a passing failure, and with it the rows that are done.
                ErrorCode code = e.code() == ErrorCode.COMMIT_UNKNOWN ? e.code() : ErrorCode.INVALID_STATE;
                throw code.error(
                        "The first %d rows of parameters have been applied, and the next failed: %s"
                                .formatted(done, e.getMessage()),
                        e);
            }
        }
        return changed;
    }

    static boolean onlyReads(Statement statement, Call call) {
        return Statements.onlyReads(Dialect.of(call).text(statement.query()));
    }

    private Parameters only(Statement statement, Call call) {
        List<Parameters> runs = parameters(statement, call);
        if (runs.size() != 1) {
            throw ErrorCode.INVALID_INPUT.error(
                    "Only an update takes several rows of parameters, and this call has " + runs.size());
        }
        return runs.getFirst();
    }

    private List<Parameters> parameters(Statement statement, Call call) {
        return statement.parameters().length == 0
                ? List.of(Parameters.NONE)
                : budget.run(
                        call.caller().name(),
                        call.cancellation(),
                        execution -> ParameterRows.read(
                                statement.parameters(), Dialect.of(call).text(statement.query()), execution));
    }

    private <T> T run(
            Statement statement, Parameters parameters, long mostRows, Call call, Function<SqlResult, T> reply) {
        Dialect dialect = Dialect.of(call);
        var request = new SqlRequest(dialect.text(statement.query()), parameters, dialect, null, mostRows);
        return statements.run(call.caller(), request, call.cancellation(), reply);
    }
}
