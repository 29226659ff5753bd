package io.monodon.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LaunchTest {
    /// Prints whether empty input is still seen as that, once the parser has been optimized for two bytes.
    static final class Probe {
        private Probe() {}

        public static void main(String[] arguments) throws IOException {
            var json = new ObjectMapper();
            byte[] two = "{}".getBytes(UTF_8);
            for (int i = 0; i < 2_000_000; i++) {
                json.readTree(two);
            }
            System.out.print(json.readTree(new byte[0]).isMissingNode());
        }
    }

    @Test
    void theServersOptimizedCodeTakesTheRightBranch(@TempDir Path folder) throws Exception {
        var manifest = new Manifest();
        Attributes main = manifest.getMainAttributes();
        main.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        main.put(Attributes.Name.MAIN_CLASS, Probe.class.getName());
        main.put(
                Attributes.Name.CLASS_PATH,
                Stream.of(Probe.class, ObjectMapper.class, JsonParser.class, JsonProperty.class)
                        .map(type -> type.getProtectionDomain()
                                .getCodeSource()
                                .getLocation()
                                .toString())
                        .collect(Collectors.joining(" ")));
        Path jar = folder.resolve("probe.jar");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        var launch =
                new ProcessBuilder("sh", "scripts/launch.sh", "serve").redirectError(ProcessBuilder.Redirect.DISCARD);
        launch.environment().putAll(Map.of("jar", jar.toString(), "JAVA_HOME", System.getProperty("java.home")));
        assertThat(launch.start().inputReader(UTF_8).readLine()).isEqualTo("true");
    }
}
