package io.monodon.spark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.base.ErrorCode;
import io.monodon.model.Name;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// A server's Lance Namespace and admin routes, as one caller. It holds the key, so it never leaves the driver.
record Connection(String uri, String token) {
    /// No name holds a control character, whereas any may hold the usual `$`.
    private static final String DELIMITER = "\u001f";

    private static final Map<Connection, String> ALIASES = new ConcurrentHashMap<>();

    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final ObjectMapper JSON = new ObjectMapper()
            .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(PATIENCE.dividedBy(4))
            .build();

    Connection {
        // The HTTP client would quote a bad header in its error.
        if (!token.matches("\\p{Graph}+")) {
            throw ErrorCode.INVALID_INPUT.error("The token is empty, or holds a space or a character outside ASCII");
        }
    }

    /// Tells callers apart in executors.
    String alias() {
        return ALIASES.computeIfAbsent(this, _ -> UUID.randomUUID().toString());
    }

    /// The path of an action on a `table` or `namespace`.
    static String route(String kind, List<String> id, String action) {
        if (id.stream().anyMatch(part -> part.isEmpty() || part.contains(DELIMITER))) {
            throw ErrorCode.INVALID_INPUT.error("A name is empty or holds a control character");
        }
        return "/v1/%s/%s/%s?delimiter=%s"
                .formatted(
                        kind, escape(id.isEmpty() ? DELIMITER : String.join(DELIMITER, id)), action, escape(DELIMITER));
    }

    /// The path of something below an entry, in one of the admin API's collections.
    static String adminRoute(String collection, List<String> id, String rest) {
        return "/api/v1/%s/%s/%s"
                .formatted(collection, escape(new Name(id).id()).replace("+", "%20"), rest);
    }

    static String parameter(String name, Map<String, String> value) {
        return "&" + name + "=" + escape(JSON.valueToTree(value).toString());
    }

    private static String escape(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    static Map<String, String> texts(JsonNode object) {
        return object.propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().asText()));
    }

    JsonNode get(String route) {
        return send(route, HttpRequest.newBuilder(), ErrorCode.UNAVAILABLE);
    }

    <T> T get(String route, Class<T> type) {
        return JSON.convertValue(get(route), type);
    }

    JsonNode post(String route, Object body) {
        return send(route, json(body), ErrorCode.UNAVAILABLE);
    }

    /// As [#post], but a reply that is lost or makes no sense is `COMMIT_UNKNOWN`.
    JsonNode commit(String route, Map<String, ?> body) {
        return send(route, json(body), ErrorCode.COMMIT_UNKNOWN);
    }

    JsonNode upload(String route, byte[] arrow) {
        return send(route, posting(Ipc.STREAM_TYPE, arrow), ErrorCode.COMMIT_UNKNOWN);
    }

    private static HttpRequest.Builder json(Object body) {
        return posting("application/json", JSON.valueToTree(body).toString().getBytes(UTF_8));
    }

    private static HttpRequest.Builder posting(String type, byte[] body) {
        return HttpRequest.newBuilder().header("Content-Type", type).POST(HttpRequest.BodyPublishers.ofByteArray(body));
    }

    private JsonNode send(String route, HttpRequest.Builder request, ErrorCode unclear) {
        request.uri(URI.create(uri + route))
                .header("Authorization", "Bearer " + token)
                .timeout(PATIENCE);
        try {
            HttpResponse<byte[]> reply = HTTP.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
            boolean isJson =
                    reply.headers().firstValue("Content-Type").orElse("").contains("json");
            JsonNode body = isJson ? JSON.readTree(reply.body()) : JSON.missingNode();
            if (reply.statusCode() != 200) {
                throw codeOf(body.path("code"), unclear)
                        .error(body.path("error").asText(uri + " answered with status " + reply.statusCode()));
            }
            return body;
        } catch (IOException e) {
            throw unclear.error("No answer came from " + uri + ": " + e, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unclear.error("Interrupted while waiting for " + uri, e);
        }
    }

    /// The Namespace API numbers its codes, and the admin API names them.
    private static ErrorCode codeOf(JsonNode code, ErrorCode unclear) {
        return switch (code.asInt(-1)) {
            case 0 -> ErrorCode.UNSUPPORTED;
            case 1 -> ErrorCode.NAMESPACE_NOT_FOUND;
            case 2 -> ErrorCode.NAMESPACE_EXISTS;
            case 3 -> ErrorCode.NAMESPACE_NOT_EMPTY;
            case 4 -> ErrorCode.TABLE_NOT_FOUND;
            case 5 -> ErrorCode.TABLE_EXISTS;
            case 13 -> ErrorCode.INVALID_INPUT;
            case 14 -> ErrorCode.CONFLICT;
            case 15 -> ErrorCode.FORBIDDEN;
            case 16 -> ErrorCode.UNAUTHENTICATED;
            case 17 -> ErrorCode.UNAVAILABLE;
            case 19 -> ErrorCode.INVALID_STATE;
            case 21 -> ErrorCode.OVERLOADED;
            default ->
                Stream.of(ErrorCode.values())
                        .filter(each -> each.name().equalsIgnoreCase(code.textValue()))
                        .findFirst()
                        .orElse(unclear);
        };
    }

    @Override
    public String toString() {
        return uri;
    }
}
