package io.monodon.sql.statement;

import io.monodon.access.Gatekeeper;
import io.monodon.arrow.BatchStream;
import io.monodon.base.Cancellation;
import io.monodon.model.Caller;
import io.monodon.querylog.QueryLog;
import io.monodon.sql.pool.SqlWorkers;
import io.monodon.sql.query.Plan;
import io.monodon.sql.query.Scope;
import io.monodon.sql.query.Session;
import io.monodon.sql.query.Sessions;
import io.monodon.sql.text.Parameters;
import io.monodon.sql.text.SqlText;
import io.monodon.sql.text.Token;
import io.monodon.sql.text.Tokens;
import io.monodon.sql.write.Writes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Runs one statement, of whichever kind its first words say.
@Singleton
public record Statements(
        Gatekeeper gatekeeper,
        Sessions sessions,
        SqlWorkers workers,
        Writes writes,
        Show show,
        Upkeep upkeep,
        QueryLog log) {
    private static final Pattern QUERY = Pattern.compile("(?i)SELECT|FROM|WITH|VALUES|PIVOT|UNPIVOT|\\(");

    /// Lends the result to `reply`, which reads it at its own pace.
    public <T> T run(Caller caller, SqlRequest request, Cancellation cancellation, Function<SqlResult, T> reply) {
        Parameters.Numbered statement = request.parameters().number(request.query());
        Duration longest = workers.limits().timeout();
        Duration timeout =
                request.timeout() == null || request.timeout().compareTo(longest) > 0 ? longest : request.timeout();
        return log.record(
                caller,
                "sql",
                run -> sessions.open(
                        caller, request.scope(), statement.values(), cancellation.within(timeout), session -> {
                            var tokens = new Tokens(statement.text());
                            if (request.mostRows() > 0) {
                                run.describe(tokens, Writes.isWrite(tokens), session);
                            }
                            SqlResult result = start(tokens, session, request.mostRows());
                            try (var _ = result.rows()) {
                                Optional.ofNullable(result.changedRows()).ifPresent(run::count);
                                return reply.apply(
                                        result.changedRows() == null
                                                ? new SqlResult(run.count(result.rows()), null)
                                                : result);
                            }
                        }));
    }

    /// DuckDB's names for the types of a statement's parameters, as far as their places tell them. Nothing runs.
    public Map<String, String> parameterTypes(Caller caller, String query, Scope scope, Cancellation cancellation) {
        var written = new Tokens(SqlText.of(query));
        List<String> names =
                Parameters.namesIn(written).values().stream().distinct().toList();
        // A WITH clause can stand only before a query or one of these, none of which commits before its query has run.
        boolean beginsWithQuery = isQuery(written.get(0))
                || Stream.of("INSERT", "UPDATE", "DELETE", "MERGE").anyMatch(written.get(0)::is);
        if (names.isEmpty() || !beginsWithQuery) {
            return Map.of();
        }
        Parameters.Numbered statement = Parameters.nulls(names).number(query);
        Map<Integer, String> types = sessions.open(
                caller,
                scope,
                statement.values(),
                cancellation.within(workers.limits().timeout()),
                session -> session.parameterTypes(() ->
                        start(new Tokens(statement.text()), session, 1).rows().close()));
        return types.keySet().stream()
                .filter(number -> number <= names.size())
                .collect(Collectors.toMap(number -> names.get(number - 1), types::get));
    }

    /// Whether a statement changes nothing, so that it can be planned beforehand and run again.
    public static boolean onlyReads(String statement) {
        var tokens = new Tokens(SqlText.of(statement));
        return (isQuery(tokens.get(0)) && !Writes.isWrite(tokens))
                || Stream.of("TABLE", "EXPLAIN", "DESCRIBE", "DESC", "SUMMARIZE", "SHOW")
                        .anyMatch(tokens.get(0)::is);
    }

    private SqlResult start(Tokens tokens, Session session, long mostRows) {
        if (Writes.isWrite(tokens)) {
            // Asking for the columns alone writes nothing.
            Long count = mostRows == 0 ? null : writes.run(tokens, session);
            return new SqlResult(Writes.result(count, session.execution()), count == null ? 0 : count);
        }
        BatchStream own = show.run(tokens, session)
                .or(() -> upkeep.run(tokens, session, mostRows == 0))
                .orElse(null);
        if (own != null) {
            return new SqlResult(own, null);
        }
        if (tokens.are(0, "EXPLAIN")) {
            boolean analyze = tokens.are(1, "ANALYZE") || tokens.are(1, "ANALYSE");
            return new SqlResult(plan(tokens, analyze ? 2 : 1, session).explain(analyze && mostRows > 0), null);
        }
        return new SqlResult(plan(tokens, 0, session).rows(mostRows), null);
    }

    private Plan plan(Tokens tokens, int from, Session session) {
        Token first = tokens.get(from);
        SqlText rest = tokens.text(new Tokens.Range(from + 1, tokens.size()));
        SqlText query;
        if (isQuery(first)) {
            query = tokens.text(new Tokens.Range(from, tokens.size()));
        } else if (first.is("TABLE")) {
            query = SqlText.join("FROM ", rest);
        } else if (first.is("DESCRIBE") || first.is("DESC") || first.is("SUMMARIZE")) {
            SqlText subject =
                    tokens.text(new Tokens.Range(from + (tokens.are(from + 1, "TABLE") ? 2 : 1), tokens.size()));
            query = SqlText.join(first.value(), isQuery(tokens.get(from + 1)) ? " " : " FROM ", subject);
        } else {
            throw tokens.mistake("No statement that begins with '" + first.value() + "' is supported", from);
        }
        Plan plan = session.plan(query);
        // Admitting a table has seen that the key still holds.
        if (plan.tables().isEmpty()) {
            gatekeeper.verify(session.caller());
        }
        return plan;
    }

    private static boolean isQuery(Token first) {
        return first.is(first.value()) && QUERY.matcher(first.value()).matches();
    }
}
