package io.monodon.sql.pool;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Fields;
import io.monodon.arrow.Vectors;
import io.monodon.base.CoreUse;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.base.Workers;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Input;
import io.monodon.sql.wire.Call;
import io.monodon.sql.wire.Execute;
import io.monodon.sql.wire.Link;
import io.monodon.sql.wire.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// The tables and functions that a statement's queries may use, by number. A worker can ask for nothing else.
public final class Inputs {
    /// DuckDB reads a table's first column when it only counts rows, so a table that does not begin with an integer
    /// gets this one, which costs nothing.
    private static final Field NOTHING = Field.nullable("no.column", ArrowType.Bool.INSTANCE);

    private static final int NARROW_BATCH_ROWS = 8192;
    private static final int WIDE_BATCH_ROWS = 256;

    private final List<Source> sources = new ArrayList<>();
    private final List<Execute.Table> tables = new ArrayList<>();
    private final List<ServerFunction> functions = new ArrayList<>();

    /// Returns what reads the source in a FROM clause.
    public String add(Source source) {
        sources.add(source);
        List<Field> columns = columnsOf(source);
        checkNames(columns);
        tables.add(new Execute.Table(
                columns.stream()
                        .map(field -> ColumnTypes.describe(field, List.of()))
                        .toList(),
                source.estimatedRows()));
        String scan = Execute.SCAN_FUNCTION + "(" + (sources.size() - 1) + ")";
        return columns.getFirst().equals(NOTHING)
                ? "(SELECT * EXCLUDE (\"" + NOTHING.getName() + "\") FROM " + scan + ")"
                : scan;
    }

    /// DuckDB would take either name for the first of the two.
    private static void checkNames(List<Field> fields) {
        var names = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
        for (Field field : fields) {
            String earlier = names.put(field.getName(), field.getName());
            if (earlier != null) {
                throw ErrorCode.UNSUPPORTED.error("SQL cannot tell the columns '%s' and '%s' apart; rename one"
                        .formatted(earlier, field.getName()));
            }
            checkNames(field.getChildren());
        }
    }

    private static List<Field> columnsOf(Source source) {
        List<Field> own = source.schema().getFields();
        boolean cheap = !own.isEmpty() && own.getFirst().getType() instanceof ArrowType.Int;
        return cheap ? own : Stream.concat(Stream.of(NOTHING), own.stream()).toList();
    }

    /// Returns the second argument for `embed`, `chunk` or the search for neighbours.
    public int add(ServerFunction function) {
        functions.add(function);
        return functions.size() - 1;
    }

    /// The position of a source, by which a result gives its filter.
    public int numberOf(Source source) {
        return sources.indexOf(source);
    }

    Execute request(long run, String sql, List<String> parameters, long mostRows) {
        boolean wide = sources.stream()
                .flatMap(source -> source.schema().getFields().stream())
                .anyMatch(Inputs::isWide);
        return new Execute(
                run,
                sql,
                parameters,
                tables,
                functions.stream()
                        .map(function -> ColumnTypes.describe(function.result(), null))
                        .toList(),
                wide ? WIDE_BATCH_ROWS : NARROW_BATCH_ROWS,
                mostRows,
                CoreUse.givesWay() ? CoreUse.SHARE : Workers.COUNT);
    }

    private static boolean isWide(Field field) {
        return field.getType() instanceof ArrowType.Binary
                || field.getType() instanceof ArrowType.LargeBinary
                || field.getType() instanceof ArrowType.FixedSizeList
                || field.getChildren().stream().anyMatch(Inputs::isWide);
    }

    void answer(Scan scan, Link link, Execution execution) {
        Source source = sources.get(scan.table());
        List<Field> fields = scan.columns().stream().map(columnsOf(source)::get).toList();
        List<String> names = fields.stream()
                .filter(field -> !field.equals(NOTHING))
                .map(Field::getName)
                .distinct()
                .toList();
        List<Field> sent = fields.stream().map(ColumnTypes::forDuckDb).toList();
        try (BatchStream rows = Batches.readAhead(open(source, names, scan.filter(), execution))) {
            Batches.forEach(rows, read -> {
                execution.cancellation().check();
                try (Batch batch = Batches.build(fields.size(), read.rowCount(), i -> {
                    int position = names.indexOf(fields.get(i).getName());
                    return position < 0
                            ? Vectors.nulls(NOTHING, read.rowCount(), execution.allocator())
                            : converted(read.column(position), fields.get(i), sent.get(i), execution);
                })) {
                    if (batch.rowCount() > 0) {
                        SentBatch.send(batch, link, execution.allocator());
                    }
                }
            });
        }
    }

    /// A filter may pass the limits of Lance's dialect. DuckDB then does all of the filtering.
    private static BatchStream open(Source source, List<String> columns, @Nullable String hint, Execution execution) {
        try {
            return source.scan(columns, hint, execution);
        } catch (MonodonException e) {
            if (hint == null) {
                throw e;
            }
            e.rethrowUnless(ErrorCode.INVALID_INPUT, ErrorCode.LIMIT_EXCEEDED);
            return source.scan(columns, null, execution);
        }
    }

    private static FieldVector converted(FieldVector values, Field stored, Field sent, Execution execution) {
        if (stored.equals(sent)) {
            return Vectors.share(values, Fields.named(values.getField(), stored.getName()), execution.allocator());
        }
        return new Input(values.getValueCount(), _ -> values, execution.cancellation())
                .vector(Sql.assigned(new Expr.Column(stored), sent), sent, execution.allocator());
    }

    void answer(Call call, Link link, Execution execution) {
        FieldVector values = functions.get(call.function()).apply(call.arguments(), execution);
        try (var batch = new Batch(List.of(values), call.arguments().size())) {
            SentBatch.send(batch, link, execution.allocator());
        }
    }
}
