package io.monodon.sql.worker;

import java.lang.foreign.Arena;
import java.util.LinkedHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A worker's DuckDB, with our functions. It holds no table, reaches no file but its spill, and its settings are
/// locked but for its threads.
final class Instance {
    private static final int POSITIONAL = 0;
    private static final int SESSION = 2;

    private final long handle;
    private int threads = Runtime.getRuntime().availableProcessors();

    Instance(long memoryBytes, long spillBytes) {
        var options = new LinkedHashMap<String, String>();
        options.put("threads", Integer.toString(threads));
        options.put("memory_limit", memoryBytes + "B");
        options.put("temp_directory", "spill");
        options.put("max_temp_directory_size", spillBytes + "B");
        options.put("autoinstall_known_extensions", "false");
        options.put("autoload_known_extensions", "false");
        options.put("allow_persistent_secrets", "false");
        // It would take two scans of a table for one, since it cannot see the filters that they were given.
        options.put("disabled_optimizers", "common_subplan");
        try (Arena arena = Arena.ofConfined()) {
            handle = DuckDb.get(
                    "instance_create_with_options",
                    DuckDb.get("environment_create"),
                    DuckDb.strings(arena, options.keySet().toArray(String[]::new)),
                    DuckDb.strings(arena, options.values().toArray(String[]::new)),
                    options.size());
            DuckDb.call("instance_attach", handle, 0, DuckDb.strings(arena, ":memory:"), 0, 1);
        }
        long connection = connect();
        TableScan.register(connection);
        ServerFunctions.register(connection);
        Distance.register(connection);
        for (String setting : List.of(
                "TimeZone = 'UTC'",
                "allowed_configs = ['errors_as_json', 'threads']",
                "enable_external_access = false",
                "lock_configuration = true")) {
            set(connection, setting);
        }
        DuckDb.destroy("connection", connection);
    }

    /// Holds for the queries that follow. None may be running.
    void useThreads(long connection, int count) {
        if (count != threads) {
            set(connection, "threads = " + count);
            threads = count;
        }
    }

    private static void set(long connection, String setting) {
        long result = DuckDb.using(
                "sql_statement",
                statement(connection, "SET GLOBAL " + setting),
                statement -> DuckDb.get("statement_execute", connection, statement, 0, 0, 0));
        var _ = DuckDb.using("result", result, _ -> DuckDb.get("result_drain", result));
    }

    long connect() {
        long connection = DuckDb.get("connection_create", handle);
        try (Arena arena = Arena.ofConfined()) {
            DuckDb.call(
                    "config_set_option_text",
                    DuckDb.get("connection_get_config", connection),
                    DuckDb.strings(arena, "errors_as_json"),
                    DuckDb.strings(arena, "true"),
                    SESSION);
        }
        return connection;
    }

    /// The first statement of a text, which the caller frees.
    static long statement(long connection, String sql) {
        try (Arena arena = Arena.ofConfined()) {
            return DuckDb.using(
                    "statement_iterator",
                    DuckDb.get("parse_sql", connection, arena.allocateFrom(sql).address()),
                    statements -> DuckDb.get("statement_iterator_next", statements));
        }
    }

    /// Begins a `scalar_function` or a `table_function`.
    ///
    /// @param result null for a table function
    static long define(long connection, String kind, String name, @Nullable String result, String... parameters) {
        long factory = DuckDb.get("connection_get_factory", connection);
        long function = DuckDb.get(kind + "_create", factory);
        long signature = DuckDb.get(kind + "_get_signature", function);
        try (Arena arena = Arena.ofConfined()) {
            DuckDb.call(kind + "_set_name", function, DuckDb.strings(arena, name));
            for (int i = 0; i < parameters.length; i++) {
                long type = type(factory, parameters[i], arena);
                DuckDb.call(
                        "function_signature_add_parameter",
                        signature,
                        DuckDb.strings(arena, "col" + i),
                        type,
                        0,
                        POSITIONAL);
            }
            if (result != null) {
                DuckDb.call("function_signature_set_return_type", signature, type(factory, result, arena));
            }
        }
        return function;
    }

    private static long type(long factory, String name, Arena arena) {
        return name.equals("ANY")
                ? DuckDb.get("factory_create_type_from_id", factory, TypeIds.ANY, 0, 0, 0)
                : DuckDb.get("factory_create_type_from_text", factory, DuckDb.strings(arena, name));
    }

    /// A constant argument of a call that is being bound.
    static int integerArgument(long call, int position) {
        return DuckDb.using("value", DuckDb.get("function_bind_get_arg_value", call, position), value ->
                (int) DuckDb.get("value_get_int", value));
    }
}
