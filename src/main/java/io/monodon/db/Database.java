package io.monodon.db;

import static java.util.Objects.requireNonNull;

import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import jakarta.inject.Singleton;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.postgresql.util.PSQLException;

/// Runs plain SQL, holding a connection for one call only. It is for what [Records] cannot do, or not fast enough.
@Singleton
public record Database(DataSource connections) {
    private static final Duration RECONNECTING = Duration.ofSeconds(1);
    private static final String DUPLICATE = "23505";

    /// Raised by the trigger `check_table_quotas`.
    private static final String OVER_QUOTA = "54Q01";
    /// A failure of the connection, other than a refusal to make one.
    private static final Pattern LOST = Pattern.compile("(?!08001|08004|57P03)(08...|57P..)");
    /// The classes of error that refuse a statement, after which its transaction is known to have rolled back.
    private static final Pattern REFUSAL = Pattern.compile("(22|23|25|40|42|54|55)...");

    static final Timer TIMER = new Timer("database", "Calls to the database, with the wait for a connection");

    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    /// Reads. A restart of the database leaves the pool full of dead connections, so those are passed over.
    public <T> List<T> query(Sql sql, RowReader<T> reader) {
        return TIMER.time("query", () -> reconnecting(sql, reader));
    }

    private <T> List<T> reconnecting(Sql sql, RowReader<T> reader) {
        long start = System.nanoTime();
        while (true) {
            boolean sent = false;
            try (Connection connection = connections.getConnection()) {
                sent = true;
                return read(connection, sql, reader);
            } catch (SQLException e) {
                if (!sent || !mayReconnect(e, start)) {
                    throw failure(e);
                }
            }
        }
    }

    /// Whether a connection that was made has been lost, so that another may work.
    static boolean mayReconnect(SQLException e, long start) {
        return LOST.matcher(state(e)).matches() && System.nanoTime() - start <= RECONNECTING.toNanos();
    }

    public <T> Optional<T> first(Sql sql, RowReader<T> reader) {
        return query(sql, reader).stream().findFirst();
    }

    public static Instant instant(ResultSet row, int column) throws SQLException {
        return row.getObject(column, OffsetDateTime.class).toInstant();
    }

    public static List<String> texts(ResultSet row, int column) throws SQLException {
        return List.of((String[]) row.getArray(column).getArray());
    }

    static <T> List<T> read(Connection connection, Sql sql, RowReader<T> reader) throws SQLException {
        try (PreparedStatement statement = sql.prepare(connection);
                ResultSet rows = statement.executeQuery()) {
            var result = new ArrayList<T>();
            while (rows.next()) {
                result.add(reader.read(rows));
            }
            return result;
        }
    }

    public Outcome write(Sql statement) {
        return write(List.of(statement));
    }

    /// Applies all of the statements or none. Each must change or return a row. One alone takes one round trip.
    public Outcome write(List<Sql> statements) {
        return TIMER.time("write", () -> apply(statements), Outcome::name);
    }

    private Outcome apply(List<Sql> statements) {
        boolean sent = false;
        try (Connection connection = connections.getConnection()) {
            sent = true;
            if (statements.size() == 1) {
                return touchesRow(connection, statements.getFirst()) ? Outcome.APPLIED : Outcome.STALE;
            }
            return transact(connection, statements);
        } catch (SQLException e) {
            return outcome(e, sent);
        }
    }

    static Outcome outcome(SQLException e, boolean sent) {
        if (sent && !REFUSAL.matcher(state(e)).matches()) {
            return Outcome.UNKNOWN;
        }
        return switch (state(e)) {
            case DUPLICATE -> Outcome.DUPLICATE;
            case "23503" -> Outcome.ORPHAN;
            case "23P01" -> Outcome.OVERLAP;
            case "40P01" -> Outcome.STALE;
            default -> throw failure(e);
        };
    }

    private static Outcome transact(Connection connection, List<Sql> statements) throws SQLException {
        connection.setAutoCommit(false);
        try {
            for (Sql statement : statements) {
                if (!touchesRow(connection, statement)) {
                    return Outcome.STALE;
                }
            }
            connection.commit();
            return Outcome.APPLIED;
        } finally {
            if (!connection.isClosed()) {
                connection.rollback();
                connection.setAutoCommit(true);
            }
        }
    }

    private static boolean touchesRow(Connection connection, Sql sql) throws SQLException {
        try (PreparedStatement statement = sql.prepare(connection)) {
            return statement.execute() ? statement.getResultSet().next() : statement.getUpdateCount() > 0;
        }
    }

    private static String state(SQLException e) {
        return Objects.requireNonNullElse(e.getSQLState(), "");
    }

    static boolean isDuplicate(SQLException e) {
        return state(e).equals(DUPLICATE);
    }

    static MonodonException failure(SQLException e) {
        if (state(e).equals(OVER_QUOTA) && e instanceof PSQLException refusal) {
            return ErrorCode.LIMIT_EXCEEDED.error(
                    requireNonNull(refusal.getServerErrorMessage()).getMessage(), e);
        }
        if (state(e).startsWith("22")) {
            return ErrorCode.INVALID_INPUT.error(
                    "The request holds a value that the catalog cannot store, such as a NUL character", e);
        }
        return ErrorCode.UNAVAILABLE.error("The catalog's database failed: " + e.getMessage(), e);
    }
}
