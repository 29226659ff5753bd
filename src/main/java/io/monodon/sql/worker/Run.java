package io.monodon.sql.worker;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import io.monodon.sql.wire.Execute;
import io.monodon.sql.wire.Finished;
import io.monodon.sql.wire.Link;
import io.monodon.sql.wire.ParameterTypes;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The query that a worker is running, with what its callbacks have made. DuckDB holds those objects by number.
final class Run {
    private static final AtomicLong NUMBERS = new AtomicLong();

    /// A recursive query begins and drops a scan at each step.
    private static final long DESTROY = DuckDb.pointer((number, _, _, _) -> {
        Run run = Run.current;
        switch (run == null ? null : run.objects.remove(number)) {
            case TableScan scan -> scan.stop();
            case Importer importer -> importer.close();
            case null, default -> {}
        }
    });

    private static volatile @Nullable Run current;

    private final Execute request;
    private final Map<Long, Object> objects = new ConcurrentHashMap<>();
    private final Map<Integer, TableScan.Bound> bound = new ConcurrentHashMap<>();

    private Run(Execute request) {
        this.request = request;
    }

    static Run current() {
        return requireNonNull(current);
    }

    Execute request() {
        return request;
    }

    /// Runs a query on a connection of its own, so that nothing is left of it for the next, and sends its rows.
    static Finished execute(Instance instance, Execute request, Link server) {
        var run = new Run(request);
        current = run;
        long connection = instance.connect();
        try {
            instance.useThreads(connection, request.threads());
            long result = DuckDb.using(
                    "sql_statement",
                    Instance.statement(connection, request.sql()),
                    statement -> run.start(connection, statement));
            try {
                ResultWriter.write(result, request.mostRows(), server);
            } finally {
                // Threads that wait for rows must not hold up the end of the result.
                run.all(TableScan.class).forEach(TableScan::stop);
                DuckDb.destroy("arrow_result", result);
            }
            var filters = new HashMap<Integer, String>();
            run.bound.values().forEach(bound -> bound.filter().ifPresent(filter -> filters.put(bound.table(), filter)));
            return new Finished(filters);
        } finally {

            DuckDb.destroy("connection", connection);
            current = null;
        }
    }

    /// Binds a query without running it.
    static ParameterTypes bind(Instance instance, Execute request) {
        var run = new Run(request);
        current = run;
        long connection = instance.connect();
        try (Arena arena = Arena.ofConfined()) {
            long columns = arena.allocate(JAVA_LONG).address();
            long parameters = DuckDb.using(
                    "sql_statement",
                    Instance.statement(connection, request.sql()),
                    statement -> DuckDb.get("statement_bind", connection, statement, columns));
            DuckDb.destroy("schema", DuckDb.longAt(columns));
            return DuckDb.using("schema", parameters, _ -> {
                var types = new HashMap<Integer, String>();
                long name = arena.allocate(JAVA_LONG, 2).address();
                for (long i = DuckDb.get("schema_get_count", parameters) - 1; i >= 0; i--) {
                    long type = DuckDb.get("schema_get_field", parameters, i, name);
                    types.put(Integer.valueOf(DuckDb.stringAt(name)), DuckDb.print("logical_type_to_text", type));
                }
                return new ParameterTypes(types);
            });
        } finally {
            run.all(Importer.class).forEach(Importer::close);
            DuckDb.destroy("connection", connection);
            current = null;
        }
    }

    private long start(long connection, long statement) {
        long factory = DuckDb.get("connection_get_factory", connection);
        var names = new String[(int) DuckDb.get("sql_statement_get_parameter_count", statement)];
        var values = new long[names.length];
        try (Arena arena = Arena.ofConfined()) {
            for (int i = 0; i < names.length; i++) {
                names[i] = DuckDb.borrow("sql_statement_get_parameter_name", statement, i);
                String text = request.parameters().get(Integer.parseInt(names[i]) - 1);
                values[i] = DuckDb.get("value_create_varchar", factory, DuckDb.strings(arena, text));
            }
            return DuckDb.get(
                    "statement_execute_arrow",
                    connection,
                    statement,
                    DuckDb.strings(arena, names),
                    arena.allocateFrom(JAVA_LONG, values).address(),
                    names.length,
                    request.batchRows());
        } finally {
            Arrays.stream(values).forEach(value -> DuckDb.destroy("value", value));
        }
    }

    /// Keeps an object until DuckDB is done with it, and gives its number to one of DuckDB's setters of state.
    void attach(String setter, long info, Object state) {
        long number = NUMBERS.incrementAndGet();
        objects.put(number, state);
        if (state instanceof TableScan.Bound call) {
            bound.put(call.table(), call);
        }
        try (Arena arena = Arena.ofConfined()) {
            DuckDb.call(
                    setter,
                    info,
                    arena.allocateFrom(JAVA_LONG, number, DESTROY, 0).address());
        }
    }

    /// The object that [#attach] gave to the setter of this getter.
    <T> T attached(String getter, long info, Class<T> type) {
        return type.cast(requireNonNull(objects.get(DuckDb.get(getter, info))));
    }

    private <T> Stream<T> all(Class<T> type) {
        return objects.values().stream().filter(type::isInstance).map(type::cast);
    }
}
