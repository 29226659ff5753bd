package io.monodon.sql.query;

import io.monodon.access.Permit;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.base.Execution;
import io.monodon.lance.expr.RowBatches;
import io.monodon.sql.pool.Lease;
import io.monodon.sql.pool.Source;
import io.monodon.sql.text.SqlText;
import io.monodon.tables.read.TableSnapshot;
import java.util.ArrayDeque;
import java.util.List;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/// A query that is ready to run.
public final class Plan {
    /// A table that it reads.
    public record Table(Permit permit, TableSnapshot snapshot) {}

    /// A place where it reads one.
    record Read(String label, Source source) {}

    private static final Schema STEPS = new Schema(List.of(
            Field.nullable("explain_key", ArrowType.Utf8.INSTANCE),
            Field.nullable("explain_value", ArrowType.Utf8.INSTANCE)));

    private final Session session;
    private final SqlText sql;
    private final List<Table> tables;
    private final List<Read> reads;

    Plan(Session session, SqlText sql, List<Table> tables, List<Read> reads) {
        this.session = session;
        this.sql = sql;
        this.tables = tables;
        this.reads = reads;
    }

    /// In the order in which the query names them, with those of its views.
    public List<Table> tables() {
        return tables;
    }

    public BatchStream rows() {
        return rows(Long.MAX_VALUE);
    }

    /// @param mostRows after so many rows, the result may end early. For 0 nothing is computed
    public BatchStream rows(long mostRows) {
        return session.run(sql, mostRows).rows();
    }

    /// DuckDB's plan, and then how each table's rows are found.
    public BatchStream explain(boolean analyze) {
        Execution execution = session.execution();
        Lease.Result result = session.run(SqlText.join(analyze ? "EXPLAIN ANALYZE " : "EXPLAIN ", sql), Long.MAX_VALUE);
        var steps = new ArrayDeque<List<?>>();
        try (BatchStream rows = result.rows()) {
            Batches.forEach(rows, batch -> {
                for (int row = 0; row < batch.rowCount(); row++) {
                    steps.add(List.of(
                            batch.slots().get(0).text(row), batch.slots().get(1).text(row)));
                }
            });
        }
        for (Read read : reads) {
            String hint = result.filters().get(session.inputs().numberOf(read.source));
            steps.add(List.of(read.label, read.source.explain(hint, execution)));
        }
        return RowBatches.of(STEPS, steps::poll, () -> {}, execution);
    }
}
