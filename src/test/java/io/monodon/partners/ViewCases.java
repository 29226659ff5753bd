package io.monodon.partners;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/// Has an engine make a view of each query in `views/queries.sql`, and a table of that view's rows. Our SQL must read
/// the same from both. A query that begins with a dialect's name is for that engine alone.
final class ViewCases {
    private ViewCases() {}

    static void createTables(Spark spark) throws IOException {
        statements("rows.sql").forEach(spark::sql);
    }

    static void check(Server server, SqlEngine engine, String dialect) throws IOException {
        List<String> queries = statements("queries.sql").stream()
                .map(query -> query.replaceFirst("^" + dialect + ": ", ""))
                .filter(query -> !query.matches("(?s)\\w+: .*"))
                .toList();
        assertSoftly(each -> {
            for (int i = 0; i < queries.size(); i++) {
                String view = "v." + dialect + i;
                String query = queries.get(i);
                each.check(() -> {
                    engine.sql("CREATE VIEW " + view + " AS " + query);
                    engine.sql("CREATE TABLE " + view + "_rows AS SELECT * FROM " + view);
                    List<String> expected = read(server, view + "_rows");
                    assertThat(expected).as(query).hasSizeGreaterThan(1);
                    List<String> found = read(server, view);
                    assertThat(without(found, expected)).as(query).isEqualTo(without(expected, found));
                    assertThat(found).as(query).isEqualTo(expected);
                });
            }
        });
    }

    /// The first few differences, for a short message.
    private static List<String> without(List<String> rows, List<String> others) {
        Set<String> known = Set.copyOf(others);
        return rows.stream().filter(row -> !known.contains(row)).limit(8).toList();
    }

    /// The columns and each row, sorted.
    private static List<String> read(Server server, String name) {
        JsonNode result = Sandbox.post(server.request(), "/api/v1/sql", Map.of("query", "FROM " + name))
                .as(JsonNode.class);
        assertThat(result.path("error").textValue()).as(name).isNull();
        return Stream.concat(
                        Stream.of(result.path("columns")), result.path("rows").valueStream())
                .map(JsonNode::toString)
                .sorted()
                .toList();
    }

    private static List<String> statements(String file) throws IOException {
        return List.of(Files.readString(Path.of("src/test/resources/views", file))
                .strip()
                .split("\n\n"));
    }
}
