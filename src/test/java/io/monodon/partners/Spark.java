package io.monodon.partners;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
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

/// Spark in local mode, or with executors in processes of their own.
final class Spark implements SqlEngine {
    private static final Path CONNECTOR = Path.of("target/monodon-spark.jar").toAbsolutePath();

    private final Process process;
    private final Path log = Files.createTempFile(INSTALLED, "spark", ".log");

    /// Two executors, which have Spark's jars and are sent the connector's, as a cluster's would be.
    static Spark withExecutors(String catalogs, Path folder) throws IOException {
        assertThat(CONNECTOR).as("made by the Maven profile 'spark'").exists();
        Path jars = Files.createDirectories(folder.resolve("jars"));
        for (String jar : classPath().split(":")) {
            Files.createSymbolicLink(jars.resolve(Path.of(jar).getFileName()), Path.of(jar));
        }
        String settings = catalogs + """
                spark.master=local-cluster[2,1,1024]
                spark.jars=%s
                spark.redaction.regex=password
                spark.serializer=org.apache.spark.serializer.KryoSerializer
                spark.executor.extraJavaOptions=--sun-misc-unsafe-memory-access=allow -XX:+UseSerialGC -XX:-SplitIfBlocks
                """.formatted(CONNECTOR);
        return new Spark(
                settings,
                Map.of(
                        "SPARK_HOME",
                        folder.toString(),
                        "SPARK_SCALA_VERSION",
                        "2.13",
                        "JAVA_HOME",
                        System.getProperty("java.home")),
                folder);
    }

    private static String classPath() throws IOException {
        return Files.readString(INSTALLED.resolve("spark.classpath"));
    }

    static Spark withoutIceberg(String catalogs, Path folder) throws IOException {
        return new Spark(classPath().replaceAll("[^:]*/iceberg-[^:/]*:?", ""), catalogs, Map.of(), folder);
    }

    Spark(String catalogs, Map<String, String> environment, Path folder) throws IOException {
        this(classPath(), catalogs, environment, folder);
    }

    private Spark(String classPath, String catalogs, Map<String, String> environment, Path folder) throws IOException {
        var command = new ArrayList<>(List.of(
                Artifacts.java(),
                "-Xmx2g",
                "-XX:+UseParallelGC",
                environment.getOrDefault("JIT", "-XX:-SplitIfBlocks"),
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-Dio.netty.tryReflectionSetAccessible=true"));
        Stream.of(
                        "java.lang",
                        "java.lang.invoke",
                        "java.net",
                        "java.nio",
                        "java.util",
                        "java.util.concurrent",
                        "java.util.concurrent.atomic",
                        "sun.nio.ch",
                        "sun.util.calendar")
                .forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        String settings = """
                spark.master=local[2]
                spark.driver.host=127.0.0.1
                spark.driver.bindAddress=127.0.0.1
                spark.ui.enabled=false
                spark.sql.shuffle.partitions=2
                spark.sql.defaultCatalog=monodon
                """ + catalogs;
        settings.lines().forEach(setting -> command.add("-D" + setting));
        Collections.addAll(
                command,
                "-cp",
                classPath + ":" + CONNECTOR,
                Path.of("partners/spark/SqlShell.java").toAbsolutePath().toString());
        var builder = new ProcessBuilder(command).directory(folder.toFile()).redirectError(log.toFile());
        builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        process = SqlEngine.start(builder, environment);
    }

    @Override
    public List<String> sql(String statement) {
        String reply = ask(statement);
        assertThat(reply).as("%s (see %s)", statement, log).startsWith("[");
        try {
            return JSON.readTree(reply).valueStream().map(SqlEngine::row).toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /// Whether any executor has a text in its memory, even as garbage.
    boolean anExecutorHolds(String text, Path folder) throws IOException, InterruptedException {
        List<ProcessHandle> executors = process.descendants().toList();
        assertThat(executors).isNotEmpty();
        for (ProcessHandle executor : executors) {
            Path dump = folder.resolve(executor.pid() + ".hprof");
            String jcmd =
                    Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
            assertThat(new ProcessBuilder(jcmd, "" + executor.pid(), "GC.heap_dump", "-all", dump.toString())
                            .start()
                            .waitFor())
                    .isZero();
            boolean holds = Files.readString(dump, ISO_8859_1).contains(text);
            Files.delete(dump);
            if (holds) {
                return true;
            }
        }
        return false;
    }

    /// The error of a statement that must fail.
    String failure(String statement) {
        String reply = ask(statement);
        assertThat(reply).as(statement).startsWith("!");
        return reply;
    }

    private String ask(String statement) {
        try {
            process.outputWriter(UTF_8)
                    .append(statement.replace('\n', ' '))
                    .append('\n')
                    .flush();
            return process.inputReader(UTF_8).readLine();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        List<ProcessHandle> executors = process.descendants().toList();
        process.destroyForcibly().onExit().join();
        executors.forEach(ProcessHandle::destroyForcibly);
    }
}
