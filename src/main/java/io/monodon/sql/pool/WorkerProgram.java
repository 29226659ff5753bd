package io.monodon.sql.pool;

import io.monodon.base.ErrorCode;
import io.monodon.base.Workers;
import io.monodon.sql.worker.Worker;
import io.monodon.storage.local.LocalStore;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/// The command that starts a worker: this JDK, a few of the server's jars, and DuckDB's library.
record WorkerProgram(Path cache, StatementLimits limits) {
    /// A class of each jar that a worker needs.
    private static final List<String> CLASSES = List.of(
            Worker.class.getName(),
            "com.fasterxml.jackson.annotation.JsonProperty",
            "com.fasterxml.jackson.core.JsonFactory",
            "com.fasterxml.jackson.databind.ObjectMapper",
            "com.fasterxml.jackson.datatype.jsr310.JavaTimeModule",
            "com.google.flatbuffers.FlatBufferBuilder",
            "org.apache.arrow.c.Data",
            "org.apache.arrow.flatbuf.Schema",
            "org.apache.arrow.memory.RootAllocator",
            "org.apache.arrow.memory.unsafe.UnsafeAllocationManager",
            "org.apache.arrow.vector.FieldVector",
            "org.apache.commons.io.IOUtils",
            "org.slf4j.Logger");

    private static final String FLAGS = "-Xms16m -Xmx256m -XX:+UseSerialGC -XX:-UsePerfData -XX:-SplitIfBlocks"
            + " -XX:-CreateCoredumpOnCrash -XX:+ExitOnOutOfMemoryError -XX:+DisplayVMOutputToStderr -Djava.io.tmpdir=."
            + " -XX:Tier3InvocationThreshold=50 -XX:Tier0InvokeNotifyFreqLog=4 -XX:Tier4InvocationThreshold=1000"
            + " -Dslf4j.internal.verbosity=ERROR --add-modules=jdk.incubator.vector --enable-native-access=ALL-UNNAMED"
            + " --add-opens=java.base/java.nio=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow";

    List<String> command() throws IOException {
        var command = new ArrayList<String>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(FLAGS.split(" ")));
        command.addAll(List.of(
                "-XX:ActiveProcessorCount=" + Workers.COUNT,
                "-cp",
                CLASSES.stream().map(WorkerProgram::jarOf).collect(Collectors.joining(File.pathSeparator)),
                Worker.class.getName(),
                library().toString(),
                Long.toString(limits.statementBytes()),
                Long.toString(limits.spillBytes())));
        return command;
    }

    private static String jarOf(String name) {
        try {
            Class<?> type = Class.forName(name, false, WorkerProgram.class.getClassLoader());
            return Path.of(type.getProtectionDomain()
                            .getCodeSource()
                            .getLocation()
                            .toURI())
                    .toString();
        } catch (ClassNotFoundException | URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    /// Unpacked from DuckDB's jar the first time.
    private Path library() throws IOException {
        String platform = (System.getProperty("os.name").startsWith("Mac") ? "macos" : "linux")
                + (System.getProperty("os.arch").equals("aarch64") ? "_arm64" : "_amd64");
        URL packed = WorkerProgram.class.getResource("/libduckdb_java.so_" + platform);
        if (packed == null) {
            throw ErrorCode.UNSUPPORTED.error("SQL needs DuckDB, which has no build for " + platform);
        }
        // The jar's address names its version.
        Path library =
                cache.resolve("duckdb-" + Integer.toHexString(packed.toString().hashCode()) + ".so");
        if (!Files.exists(library)) {
            try (InputStream bytes = packed.openStream()) {
                new LocalStore(Files.createDirectories(cache))
                        .put(library.getFileName().toString(), bytes.readAllBytes());
            }
        }
        return library;
    }
}
