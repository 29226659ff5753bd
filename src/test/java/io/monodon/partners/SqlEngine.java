package io.monodon.partners;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.monodon.testing.S3;
import io.monodon.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/// A query engine in a process of its own, which `scripts/install-partners` provides.
interface SqlEngine extends AutoCloseable {
    ObjectMapper JSON = new ObjectMapper();
    Path INSTALLED = Path.of("target/partners").toAbsolutePath();

    /// Runs a statement, and returns each row as its values joined by commas.
    List<String> sql(String statement);

    @Override
    void close();

    static String row(JsonNode values) {
        return values.valueStream().map(JsonNode::asText).collect(Collectors.joining(","));
    }

    /// The settings that `docs/iceberg.md` gives under a heading, with this run's addresses and key put in.
    static String documentedSettings(String heading, Server server) throws IOException {
        Matcher block = Pattern.compile("(?s)### " + heading + "\n.*?```properties\n(.*?)```")
                .matcher(Files.readString(Path.of("docs/iceberg.md")));
        assertThat(block.find()).as(heading).isTrue();
        return block.group(1)
                .replace("http://127.0.0.1:8181", server.url())
                .replace("<admin key>", server.key())
                .replace("<S3 endpoint>", S3.shared().url());
    }

    static Process start(ProcessBuilder command) throws IOException {
        command.environment().keySet().removeIf(name -> name.startsWith("AWS_"));
        command.environment()
                .putAll(Map.of(
                        "AWS_EC2_METADATA_DISABLED", "true",
                        "AWS_ACCESS_KEY_ID", S3.ACCESS_KEY,
                        "AWS_SECRET_ACCESS_KEY", S3.SECRET_KEY));
        return command.start();
    }
}
