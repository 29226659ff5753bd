package io.monodon.partners;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.testing.Artifacts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/// Spark in local mode.
final class Spark implements SqlEngine {
    private final Process process;
    private final Path log = INSTALLED.resolve("spark.log");

    Spark(String catalogs, Map<String, String> environment, Path folder) throws IOException {
        var command = new ArrayList<>(List.of(
                Artifacts.java(),
                "-Xmx2g",
                "-XX:+UseParallelGC",
                "-XX:TieredStopAtLevel=1",
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-Dio.netty.tryReflectionSetAccessible=true"));
        Stream.of(
                        "java.lang",
                        "java.lang.invoke",
                        "java.net",
                        "java.nio",
                        "java.util",
                        "sun.nio.ch",
                        "sun.util.calendar")
                .forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        String settings = catalogs + """
                spark.master=local[2]
                spark.driver.host=127.0.0.1
                spark.driver.bindAddress=127.0.0.1
                spark.ui.enabled=false
                spark.sql.shuffle.partitions=2
                spark.sql.defaultCatalog=monodon
                """;
        settings.lines().forEach(setting -> command.add("-D" + setting));
        Collections.addAll(
                command,
                "-cp",
                Files.readString(INSTALLED.resolve("spark.classpath")),
                Path.of("partners/spark/SqlShell.java").toAbsolutePath().toString());
        var builder = new ProcessBuilder(command).directory(folder.toFile()).redirectError(log.toFile());
        builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        process = SqlEngine.start(builder, environment);
    }

    @Override
    public List<String> sql(String statement) {
        try {
            process.outputWriter(UTF_8)
                    .append(statement.replace('\n', ' '))
                    .append('\n')
                    .flush();
            String reply = process.inputReader(UTF_8).readLine();
            assertThat(reply).as("%s (see %s)", statement, log).startsWith("[");
            return JSON.readTree(reply).valueStream().map(SqlEngine::row).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
