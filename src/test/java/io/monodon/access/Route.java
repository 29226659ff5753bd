package io.monodon.access;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.testing.Ids;
import io.monodon.testing.OpenApi;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// A line of a list of requests in `src/test/resources/access`.
///
/// @param hidden whether a caller without any grant is refused with 404
record Route(Level level, boolean hidden, String method, String path, String body) {
    enum Level {
        OPEN,
        ANYONE,
        READER,
        WRITER,
        MANAGER
    }

    /// A request for every route that the server has. Fails if `routes.txt` lacks one.
    static List<Route> all() throws IOException {
        List<Route> routes = read("routes.txt");
        List<String> walked = routes.stream()
                .map(route -> route.method + " " + route.path.replaceAll("\\?.*", ""))
                .toList();
        try (Stream<Path> files = Files.list(Path.of("openapi"))) {
            assertThat(files.flatMap(file -> OpenApi.read(file).operations().stream())
                            .filter(operation -> walked.stream()
                                    .noneMatch(route -> route.matches(operation.replace("{}", "[^/]+")))))
                    .as("routes that access/routes.txt lacks")
                    .isEmpty();
        }
        return routes;
    }

    static List<Route> read(String file) throws IOException {
        return Files.readAllLines(Path.of("src/test/resources/access", file)).stream()
                .filter(line -> !line.isBlank() && !line.startsWith("#"))
                .flatMap(line -> Stream.of("l", "i")
                        .map(table -> line.replace("TABLE", table))
                        .distinct())
                .map(Route::parse)
                .toList();
    }

    private static Route parse(String line) {
        String[] parts = line.split(" +", 4);
        return new Route(
                Level.valueOf(parts[0].replace("?", "")),
                parts[0].endsWith("?"),
                parts[1],
                parts[2],
                parts.length > 3 ? parts[3] : "");
    }

    Response send(RequestSpecification caller, Map<String, String> placeholders) {
        if (body.equals("ROWS")) {
            caller.contentType("application/vnd.apache.arrow.stream").body(Ids.upload(10, 12));
        } else if (!body.isEmpty()) {
            caller.contentType("application/json").body(filled(body, placeholders));
        }
        return caller.request(method, filled(path, placeholders));
    }

    static String filled(String text, Map<String, String> placeholders) {
        return Pattern.compile("\\b(" + String.join("|", placeholders.keySet()) + ")\\b")
                .matcher(text)
                .replaceAll(found -> placeholders.get(found.group()));
    }
}
