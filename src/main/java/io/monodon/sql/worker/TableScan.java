package io.monodon.sql.worker;

import io.monodon.sql.wire.ColumnType;
import io.monodon.sql.wire.Execute;
import io.monodon.sql.wire.Frame;
import io.monodon.sql.wire.Link;
import io.monodon.sql.wire.Scan;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/// One run of the table function that reads from the server. Its threads take batches in turn.
final class TableScan {
    private static final String KIND = "table_function";

    /// A smaller table is not worth waking a second thread for.
    private static final long ROWS_PER_THREAD = 50_000;

    /// A call of the function in a query, with the terms that its rows must pass.
    record Bound(int table, List<ColumnType> columns, Set<String> terms) {
        Optional<String> filter() {
            return terms.isEmpty() ? Optional.empty() : Optional.of(String.join(" AND ", terms));
        }
    }

    private final Scan request;
    private final List<ColumnType> columns;
    private volatile @Nullable Link link;
    private volatile boolean stopped;
    private long batches;

    private TableScan(Scan request, List<ColumnType> columns) {
        this.request = request;
        this.columns = columns;
    }

    static void register(long connection) {
        long function = Instance.define(connection, KIND, Execute.SCAN_FUNCTION, null, "INTEGER");
        DuckDb.call(KIND + "_set_projection_pushdown", function, 1);
        DuckDb.call(
                KIND + "_set_bind_callback",
                function,
                DuckDb.pointer(4, (call, result, context, _) -> bind(call, result, context)));
        Map.<String, DuckDb.Callback>of(
                        "filter_pushdown", (info, _, _, _) -> noteFilters(info),
                        "init_global", (info, _, _, _) -> begin(info),
                        "init_local", (info, context, _, _) -> beginThread(info, context),
                        "exec", (info, _, _, _) -> produce(info),
                        "partition_data", (info, _, _, _) -> numberBatch(info))
                .forEach((name, callback) ->
                        DuckDb.call(KIND + "_set_" + name + "_callback", function, DuckDb.pointer(3, callback)));
        DuckDb.call("connection_register_table_function", connection, function);
    }

    private static void bind(long call, long result, long context) {
        Run run = Run.current();
        int number = Instance.integerArgument(call, 0);
        Execute.Table table = run.request().tables().get(number);
        try (var importer = new Importer(context, table.columns())) {
            importer.forEachColumn(
                    (name, type) -> DuckDb.call("table_function_bind_add_result_column", result, name, type));
        }
        DuckDb.call("table_function_bind_set_cardinality", result, table.rows(), 0);
        run.attach("function_bind_set_bind_data", call, new Bound(number, table.columns(), new LinkedHashSet<>()));
    }

    /// No filter is taken off DuckDB's hands, since its optimizer may bind the call again and so forget it.
    private static void noteFilters(long info) {
        Bound bound = Run.current().attached("table_function_filter_pushdown_get_bind_data", info, Bound.class);
        var filters = new PushedFilters(index ->
                bound.columns.get((int) DuckDb.get("table_function_filter_pushdown_get_column_index", info, index)));
        for (long i = 0, count = DuckDb.get("table_function_filter_pushdown_get_filter_count", info); i < count; i++) {
            filters.implied(DuckDb.get("table_function_filter_pushdown_get_filter", info, i))
                    .ifPresent(bound.terms::add);
        }
    }

    private static void begin(long info) {
        Run run = Run.current();
        Bound bound = run.attached("table_function_init_global_get_bind_data", info, Bound.class);
        List<Integer> read = LongStream.range(0, DuckDb.get("table_function_init_global_get_column_count", info))
                .mapToObj(i -> (int) DuckDb.get("table_function_init_global_get_column_index", info, i))
                .toList();
        var request =
                new Scan(run.request().run(), bound.table, read, bound.filter().orElse(null));
        run.attach(
                "table_function_init_global_set_global_state",
                info,
                new TableScan(request, read.stream().map(bound.columns::get).toList()));
        DuckDb.call(
                "table_function_init_global_set_max_threads",
                info,
                1 + run.request().tables().get(bound.table).rows() / ROWS_PER_THREAD);
    }

    private static void beginThread(long info, long context) {
        Run run = Run.current();
        TableScan scan = run.attached("table_function_init_local_get_global_state", info, TableScan.class);
        run.attach("table_function_init_local_set_local_state", info, new Importer(context, scan.columns));
    }

    private static void produce(long info) {
        Run run = Run.current();
        TableScan scan = run.attached("table_function_exec_get_global_state", info, TableScan.class);
        Importer importer = run.attached("table_function_exec_get_local_state", info, Importer.class);
        while (!importer.advance()) {
            if (!scan.feed(importer)) {
                return;
            }
        }
        long output = DuckDb.get("table_function_exec_get_output_chunk", info);
        for (int column = 0; column < scan.columns.size(); column++) {
            importer.show(column, DuckDb.get("data_chunk_get_vector", output, column));
        }
    }

    /// With these numbers DuckDB keeps the table's order, however many threads read it.
    private static void numberBatch(long info) {
        Importer importer =
                Run.current().attached("table_function_partition_data_get_local_state", info, Importer.class);
        DuckDb.call("table_function_partition_data_set_batch_index", info, importer.batchNumber);
    }

    /// Gives the next batch to a thread's importer, and returns whether there was one. The first asks the server.
    private synchronized boolean feed(Importer importer) {
        if (batches == 0) {
            batches++;
            link = ServerLinks.ask(Frame.SCAN, request);
        }
        if (stopped) {
            stop();
        }
        Link open = link;
        if (open == null) {
            return false;
        }
        Frame frame = open.receive();
        if (frame != Frame.DATA) {
            link = null;
            ServerLinks.finish(open, frame);
            return false;
        }
        importer.append(ReceivedBatch.read(open));
        importer.batchNumber = batches++;
        return true;
    }

    /// Tells the server that no more rows are wanted.
    void stop() {
        stopped = true;
        Link open = link;
        if (open != null) {
            open.close();
        }
    }
}
