package io.monodon.partners;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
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

    /// The settings that a page gives under a heading.
    static String documented(String page, String heading) throws IOException {
        Matcher block = Pattern.compile("(?s)### " + heading + "\n.*?```properties\n(.*?)```")
                .matcher(Files.readString(Path.of(page)));
        assertThat(block.find()).as(heading).isTrue();
        return block.group(1);
    }

    /// Starts an engine with no storage credentials but those in `environment`.
    static Process start(ProcessBuilder command, Map<String, String> environment) throws IOException {
        command.environment().keySet().removeIf(name -> name.startsWith("AWS_"));
        command.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        command.environment().putAll(environment);
        return command.start();
    }
}
