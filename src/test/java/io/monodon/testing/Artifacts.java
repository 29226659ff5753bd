package io.monodon.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/// Programs that tests run in processes of their own, fetched by Maven and kept off the class path.
public final class Artifacts {
    private static final Path FOLDER = Path.of("target/artifacts").toAbsolutePath();

    private Artifacts() {}

    /// The file of `group:artifact:version:type[:classifier]`.
    public static synchronized Path fetch(String coordinates) throws IOException, InterruptedException {
        Path folder = FOLDER.resolve(coordinates.replace(':', '-'));
        try (var _ = Exclusive.take("artifacts")) {
            if (!Files.isDirectory(folder)) {
                copy(coordinates, folder);
            }
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.findFirst().orElseThrow();
        }
    }

    private static void copy(String coordinates, Path folder) throws IOException, InterruptedException {
        var maven = new ProcessBuilder(
                "./mvnw",
                "-B",
                "-q",
                "-Dquick",
                "dependency:copy",
                "-Dartifact=" + coordinates,
                "-DoutputDirectory=" + folder);
        maven.environment().put("JAVA_HOME", System.getProperty("java.home"));
        Process process = maven.redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    /// The `java` command of this JVM.
    public static String java() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }
}
