package io.monodon.partners;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.testing.Python;
import io.monodon.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/// Runs each file of `src/test/python` against one server, whose storage roots `places.py` describes.
@Tag("partner")
class PythonIT {
    private static final Path TESTS = Path.of("src/test/python");

    @TempDir
    static Path folder;

    @AutoClose
    private static Ceph ceph;

    @AutoClose
    private static Server server;

    @BeforeAll
    static void start() throws IOException, InterruptedException {
        ceph = new Ceph(folder);
        var roots = new HashMap<String, String>();
        ceph.root().forEach((variable, value) -> {
            roots.put(variable.replace("DEFAULT", "VENDED"), value);
            roots.put(variable.replace("DEFAULT", "PLAIN"), value.replace("lake/tables", "lake/plain"));
        });
        roots.remove("MONODON_STORAGE_PLAIN_ROLE_ARN");
        server = Server.start(roots);
    }

    /// `-Dpytest=WORD` keeps the files that have the word in their names.
    static List<Path> files() throws IOException {
        try (Stream<Path> all = Files.walk(TESTS)) {
            return all.filter(file -> file.getFileName().toString().matches("test_.*\\.py"))
                    .filter(file -> TESTS.relativize(file).toString().contains(System.getProperty("pytest", "")))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("files")
    void passes(Path file) throws IOException, InterruptedException {
        var command = new ProcessBuilder(Python.PROGRAM, "-m", "pytest", file.toString()).redirectErrorStream(true);
        command.environment().keySet().removeIf(name -> name.startsWith("MONODON_") || name.startsWith("AWS_"));
        command.environment()
                .putAll(Map.of(
                        "MONODON_URL",
                        server.url(),
                        "MONODON_KEY",
                        server.key(),
                        "MONODON_FLIGHT_URL",
                        server.flightUrl(),
                        "TEST_S3_ENDPOINT",
                        ceph.url(),
                        "TEST_S3_ACCESS_KEY",
                        Ceph.KEYS.accessKeyId(),
                        "TEST_S3_SECRET_KEY",
                        Ceph.KEYS.secretAccessKey()));
        command.environment().putAll(Python.ENVIRONMENT);
        Process process = command.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        System.out.println(file + ": " + output.strip().lines().toList().getLast());
    }
}
