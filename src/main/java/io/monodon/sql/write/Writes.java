package io.monodon.sql.write;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Fields;
import io.monodon.arrow.value.Types;
import io.monodon.base.Execution;
import io.monodon.lance.expr.RowBatches;
import io.monodon.model.Name;
import io.monodon.sql.query.Session;
import io.monodon.sql.text.Tokens;
import io.monodon.tables.lance.CreateMode;
import io.monodon.tables.lance.Namespaces;
import jakarta.inject.Singleton;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Runs a statement that writes, of whichever kind its first words say.
@Singleton
public record Writes(
        RowWrites rows, NewTables tables, NewViews views, ViewJobs viewJobs, Removals removals, Namespaces namespaces) {
    private static final Schema COUNT =
            new Schema(List.of(Fields.withNullability(Fields.named(Types.BIGINT, "count"), false)));
    private static final String[] VERBS = {"INSERT", "UPDATE", "DELETE", "MERGE", "CREATE", "DROP", "REFRESH"};

    public static boolean isWrite(Tokens tokens) {
        var statement = new Cursor(tokens, tokens.all());
        var _ = with(statement);
        return Stream.of(VERBS).anyMatch(statement::isAt);
    }

    /// Takes the WITH clause, if there is one.
    private static Cursor with(Cursor statement) {
        Cursor rest = statement.copy();
        for (boolean more = rest.accept("WITH"); more; more = rest.accept(",")) {
            var _ = rest.before("AS");
            var _ = rest.before("(");
            if (!rest.isEmpty()) {
                var _ = rest.brackets();
            }
        }
        return statement.upTo(rest);
    }

    /// Returns how many rows it changed.
    public long run(Tokens tokens, Session session) {
        var statement = new Cursor(tokens, tokens.all());
        Cursor with = with(statement);
        statement.refuse("RETURNING is not supported: a write gives only the count of its rows", "RETURNING");
        if (statement.accept("INSERT")) {
            return rows.insert(Insert.read(with, statement), session);
        }
        if (statement.accept("UPDATE")) {
            return rows.change(RowStatement.update(with, statement), session);
        }
        if (statement.accept("DELETE")) {
            return rows.change(RowStatement.delete(with, statement), session);
        }
        if (statement.accept("MERGE")) {
            return rows.change(Merge.read(with, statement, session), session);
        }
        with.expectEnd();
        if (statement.accept("REFRESH")) {
            return viewJobs.refresh(statement, session);
        }
        if (statement.accept("DROP")) {
            removals.drop(statement, session);
            return 0;
        }
        statement.expect("CREATE");
        return create(statement, session);
    }

    private long create(Cursor statement, Session session) {
        if (statement.accept("SCHEMA")) {
            CreateMode mode = statement.accept("IF", "NOT", "EXISTS") ? CreateMode.EXIST_OK : CreateMode.CREATE;
            Name name = namespace(statement, session);
            statement.expectEnd();
            namespaces.create(session.caller(), name, mode, Map.of());
            return 0;
        }
        boolean replaces = statement.accept("OR", "REPLACE");
        if (statement.accept("TABLE")) {
            return tables.create(Creation.read(statement, replaces, session), statement, session);
        }
        if (statement.accept("MATERIALIZED", "VIEW")) {
            return viewJobs.create(Creation.read(statement, replaces, session), statement, session);
        }
        if (!statement.accept("VIEW")) {
            throw statement.mistake("CREATE takes a TABLE, VIEW, MATERIALIZED VIEW or SCHEMA, and not '"
                    + statement.peek().value() + "'");
        }
        views.create(Creation.read(statement, replaces, session), statement, session);
        return 0;
    }

    /// A namespace has the name that it has before a table's.
    static Name namespace(Cursor statement, Session session) {
        return session.resolve(statement.name().child("table")).parent();
    }

    /// A write's result, which for null has only its column.
    public static BatchStream result(@Nullable Long count, Execution execution) {
        var rows = new ArrayDeque<List<?>>(count == null ? List.of() : List.of(List.of(count)));
        return RowBatches.of(COUNT, rows::poll, () -> {}, execution);
    }
}
