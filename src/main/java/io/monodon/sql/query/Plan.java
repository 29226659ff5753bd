package io.monodon.sql.query;

import io.monodon.access.Permit;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Fields;
import io.monodon.arrow.Slots;
import io.monodon.arrow.value.Types;
import io.monodon.base.Execution;
import io.monodon.lance.expr.RowBatches;
import io.monodon.lance.schema.Conform;
import io.monodon.lance.schema.Json;
import io.monodon.model.Name;
import io.monodon.sql.pool.Lease;
import io.monodon.sql.pool.Source;
import io.monodon.sql.text.SqlText;
import io.monodon.tables.read.TableSnapshot;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/// A query that is ready to run.
public final class Plan {
    /// A table that it reads.
    ///
    /// @param newest whether that is the head of its main branch
    public record Table(Permit permit, TableSnapshot snapshot, boolean newest) {}

    /// A place where it reads one.
    record Read(String label, Source source) {}

    private static final Schema STEPS = new Schema(List.of(
            Field.nullable("explain_key", ArrowType.Utf8.INSTANCE),
            Field.nullable("explain_value", ArrowType.Utf8.INSTANCE)));

    private final Session session;
    private final SqlText sql;
    private final List<Table> tables;
    private final List<Read> reads;
    private final ColumnOrigins origins;

    Plan(Session session, SqlText sql, List<Table> tables, List<Read> reads, ColumnOrigins origins) {
        this.origins = origins;
        this.session = session;
        this.sql = sql;
        this.tables = tables;
        this.reads = reads;
    }

    /// In the order in which the query names them, with those of its views.
    public List<Table> tables() {
        return tables;
    }

    /// Whether it reads an Iceberg view, at any depth.
    public boolean readsView(Name view) {
        return readsView(origins.part(), view);
    }

    private static boolean readsView(Planner.Part part, Name name) {
        return part.views().entrySet().stream()
                .anyMatch(use -> (use.getKey().relation instanceof Relations.View view
                                && view.name().equals(name))
                        || readsView(use.getValue(), name));
    }

    public BatchStream rows() {
        return rows(Long.MAX_VALUE);
    }

    /// @param mostRows after so many rows, the result may end early. For 0 nothing is computed
    public BatchStream rows(long mostRows) {
        return session.run(sql, mostRows).rows();
    }

    /// As [#rows(long)], for a new table: a column that is unchanged has the type and metadata that it had.
    public BatchStream rowsToStore(long mostRows) {
        List<String> types = types();
        BatchStream rows = rows(mostRows);
        List<Field> fields = rows.schema().getFields();
        // DuckDB gives JSON as plain text.
        var marked = new Schema(IntStream.range(0, fields.size())
                .mapToObj(i -> types.get(i).equals("JSON")
                        ? Fields.named(Types.JSON, fields.get(i).getName())
                        : fields.get(i))
                .toList());
        Schema stored;
        try {
            stored = origins.of(Json.asText(marked));
        } catch (RuntimeException e) {
            rows.close();
            throw e;
        }
        return Conform.to(stored, rows, session.execution().allocator());
    }

    /// Those of the result's columns that are a table's own, if it holds none of that table's values in any other way.
    public Optional<List<String>> copiedFrom(UUID table, List<String> names) {
        return origins.copiedFrom(table, names);
    }

    /// DuckDB's name for the type of each column.
    private List<String> types() {
        var types = new ArrayList<String>();
        try (BatchStream rows = session.run(
                        SqlText.join("SELECT column_type FROM (DESCRIBE FROM (", sql, "))"), Long.MAX_VALUE)
                .rows()) {
            Batches.forEach(
                    rows,
                    batch -> IntStream.range(0, batch.rowCount())
                            .mapToObj(new Slots(batch.column(0))::text)
                            .forEach(types::add));
        }
        return types;
    }

    /// The result's columns, for which nothing is computed.
    public Schema schema() {
        try (BatchStream none = rows(0)) {
            // A result that is left before its end costs the worker.
            Batches.forEach(none, _ -> {});
            return none.schema();
        }
    }

    public List<String> names() {
        return schema().getFields().stream().map(Field::getName).toList();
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
