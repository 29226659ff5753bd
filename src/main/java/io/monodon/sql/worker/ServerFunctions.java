package io.monodon.sql.worker;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.monodon.sql.wire.Call;
import io.monodon.sql.wire.Execute;
import io.monodon.sql.wire.Frame;
import io.monodon.sql.wire.Link;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The functions that the server computes, a chunk at a time. Each takes a value and the number of a function in the
/// [Execute], which says what is to be done with it.
final class ServerFunctions {
    private static final int FALLIBILITY = 66_048;
    private static final int FALLIBLE = 66_049;

    private ServerFunctions() {}

    static void register(long connection) {
        register(connection, "embed", false);
        register(connection, "chunk", false);
        register(connection, Execute.NEAREST_FUNCTION, true);
    }

    private static void register(long connection, String name, boolean ofVectors) {
        long function = Instance.define(
                connection, "scalar_function", name, "ANY", ofVectors ? "FLOAT[]" : "VARCHAR", "INTEGER");
        markFallible(function);
        DuckDb.call(
                "scalar_function_set_resolve_types_callback",
                function,
                DuckDb.pointer(4, (call, result, context, _) -> resolve(call, result, context)));
        DuckDb.call(
                "scalar_function_set_exec_callback",
                function,
                DuckDb.pointer(3, (info, context, _, _) -> compute(info, context, ofVectors)));
        DuckDb.call("connection_register_scalar_function", connection, function);
    }

    static void markFallible(long function) {
        DuckDb.call("scalar_function_set_property", function, FALLIBILITY, FALLIBLE);
    }

    private static Importer importer(long context, int function) {
        return new Importer(context, List.of(Run.current().request().functions().get(function)));
    }

    private static void resolve(long call, long result, long context) {
        try (Importer importer = importer(context, Instance.integerArgument(call, 1))) {
            importer.forEachColumn(
                    (_, type) -> DuckDb.call("scalar_function_resolve_types_set_return_type", result, type));
        }
    }

    private static void compute(long info, long context, boolean ofVectors) {
        var values = new FlatVector(DuckDb.get("scalar_function_exec_get_arg", info, 0));
        FlatVector items = ofVectors ? values.items() : null;
        var arguments = new ArrayList<byte @Nullable []>();
        for (int row = 0, count = (int) DuckDb.get("scalar_function_exec_get_row_count", info); row < count; row++) {
            MemorySegment vector = items == null ? null : values.floats(row, items);
            arguments.add(items == null ? values.text(row) : vector == null ? null : vector.toArray(JAVA_BYTE));
        }
        int function = new FlatVector(DuckDb.get("scalar_function_exec_get_arg", info, 1)).integer(0);
        try (Importer importer = importer(context, function)) {
            Link link =
                    ServerLinks.ask(Frame.CALL, new Call(Run.current().request().run(), function, arguments));
            Frame frame = link.receive();
            if (frame == Frame.DATA) {
                importer.append(ReceivedBatch.read(link));
                frame = link.receive();
            }
            ServerLinks.finish(link, frame);
            if (importer.advance()) {
                importer.show(0, DuckDb.get("scalar_function_exec_get_result", info));
            }
        }
    }
}
