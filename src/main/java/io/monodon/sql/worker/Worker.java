package io.monodon.sql.worker;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.monodon.sql.wire.Execute;
import io.monodon.sql.wire.Frame;
import io.monodon.sql.wire.Link;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import org.apache.commons.io.file.PathUtils;

/// A worker's entry point. It answers one request at a time, and ends when the server does.
public final class Worker {
    /// The server listens here, in the folder that the worker starts in.
    public static final String SOCKET = "socket";

    private static final String PARSE = "SELECT json_serialize_sql($1::VARCHAR, skip_null := true, skip_empty := true)";

    private final Link server;
    private final Instance instance;
    private final long parser;
    private final long parserFactory;

    private Worker(Link server, Instance instance) {
        this.server = server;
        this.instance = instance;
        long connection = instance.connect();
        parserFactory = DuckDb.get("connection_get_factory", connection);
        parser = DuckDb.using(
                "sql_statement",
                Instance.statement(connection, PARSE),
                statement -> DuckDb.get("prepared_statement_create", connection, statement, 0));
    }

    /// @param arguments DuckDB's library, and the bytes of memory and of spill that a query may use
    public static void main(String... arguments) throws InterruptedException {
        Thread ending = Thread.ofPlatform().daemon().start(Worker::endWithServer);
        System.setProperty(DuckDb.LIBRARY_PROPERTY, arguments[0]);
        var instance = new Instance(Long.parseLong(arguments[1]), Long.parseLong(arguments[2]));
        try {
            var worker = new Worker(ServerLinks.connect(), instance);
            while (true) {
                worker.answer();
            }
        } catch (UncheckedIOException e) {
            // The server has most likely gone, and then the folder is still to be deleted.
            var _ = ending.join(Duration.ofSeconds(10));
            throw e;
        }
    }

    /// The server writes nothing here, so a read ends only when it has gone, however that happened.
    private static void endWithServer() {
        try {
            var _ = System.in.read();
            PathUtils.deleteDirectory(Path.of("").toAbsolutePath());
        } catch (IOException _) {
            // Nobody is left to tell.
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    private void answer() {
        try {
            Frame frame = server.receive();
            if (frame == Frame.BIND) {
                server.sendMessage(Frame.END, Run.bind(instance, server.message(Execute.class)));
            } else if (frame == Frame.PARSE) {
                server.send(
                        Frame.DATA,
                        ByteBuffer.wrap(parse(new String(server.bytes(), UTF_8)).getBytes(UTF_8)));
            } else {
                server.sendMessage(Frame.END, Run.execute(instance, server.message(Execute.class), server));
            }
        } catch (QueryException e) {
            server.sendMessage(Frame.FAILURE, e.failure());
        }
    }

    private String parse(String sql) {
        try (Arena arena = Arena.ofConfined()) {
            long result = DuckDb.using(
                    "value",
                    DuckDb.get("value_create_varchar", parserFactory, DuckDb.strings(arena, sql)),
                    text -> DuckDb.get(
                            "prepared_statement_execute",
                            parser,
                            0,
                            arena.allocateFrom(JAVA_LONG, text).address(),
                            1));
            return DuckDb.using(
                    "result",
                    result,
                    _ -> DuckDb.using(
                            "data_chunk",
                            DuckDb.get("result_fetch_chunk", result),
                            chunk -> new String(
                                    requireNonNull(
                                            new FlatVector(DuckDb.get("data_chunk_get_vector", chunk, 0)).text(0)),
                                    UTF_8)));
        }
    }
}
