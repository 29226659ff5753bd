package io.monodon.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A server's routes, as one caller. A refusal is thrown with the server's own code and message.
///
/// It uses the JDK's older client, which starts half a second sooner than the newer one. It would send a
/// request again unasked unless its body is streamed, so every body is.
///
/// @param bearer whether the key goes as a bearer token, or else in `x-api-key`
/// @param readTimeout zero to wait for as long as the server takes
public record Client(String url, String key, boolean bearer, Duration connectTimeout, Duration readTimeout) {
    public static final ObjectMapper JSON = new ObjectMapper()
            .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    private static final String JSON_TYPE = "application/json";
    private static final int CHUNK_BYTES = 256 << 10;

    public interface Body {
        void write(OutputStream output) throws IOException;
    }

    public static ObjectNode object() {
        return JSON.createObjectNode();
    }

    public JsonNode get(String path) {
        return call("GET", path);
    }

    /// As [#get], but empty for the status 404.
    public Optional<JsonNode> find(String path) {
        try {
            HttpURLConnection call = connect(request("GET", path));
            if (call.getResponseCode() != HttpURLConnection.HTTP_NOT_FOUND) {
                return Optional.of(parse(reply(call, ErrorCode.UNAVAILABLE)));
            }
            // Reading it frees the connection.
            var _ = problem(call);
            return Optional.empty();
        } catch (IOException e) {
            throw unanswered(e, ErrorCode.UNAVAILABLE);
        }
    }

    /// Every item of one of the admin API's listings, whose path has a query already.
    public List<JsonNode> all(String path) {
        var items = new ArrayList<JsonNode>();
        for (String after = ""; after != null; ) {
            JsonNode page = get(path + (after.isEmpty() ? "" : "&after=" + Routes.escape(after)));
            page.path("items").forEach(items::add);
            after = page.path("next").textValue();
        }
        return items;
    }

    public JsonNode call(String method, String path) {
        return exchange(method, path, JSON_TYPE, null, ErrorCode.UNAVAILABLE);
    }

    public JsonNode post(String path, Object body) {
        return exchange("POST", path, JSON_TYPE, json(body), ErrorCode.UNAVAILABLE);
    }

    public JsonNode put(String path, Object body) {
        return exchange("PUT", path, JSON_TYPE, json(body), ErrorCode.UNAVAILABLE);
    }

    /// As [#post], but a reply that is lost or makes no sense is `COMMIT_UNKNOWN`.
    public JsonNode commit(String path, Object body) {
        return commit(path, JSON_TYPE, json(body));
    }

    public JsonNode commit(String path, String type, Body body) {
        return exchange("POST", path, type, body, ErrorCode.COMMIT_UNKNOWN);
    }

    /// Posts a body whose own source may fail, which is then thrown as it is.
    public JsonNode upload(String path, Body body) throws IOException {
        return parse(reply(send("POST", path, "application/octet-stream", body), ErrorCode.COMMIT_UNKNOWN));
    }

    public InputStream download(String path, Object body) throws IOException {
        return download(path, body, "*/*");
    }

    /// @param accept the media type to ask for
    public InputStream download(String path, Object body, String accept) throws IOException {
        HttpURLConnection call = request("POST", path);
        call.setRequestProperty("Accept", accept);
        return reply(send(call, JSON_TYPE, json(body)), ErrorCode.UNAVAILABLE);
    }

    private static Body json(Object body) {
        byte[] bytes = JSON.valueToTree(body).toString().getBytes(UTF_8);
        return output -> output.write(bytes);
    }

    /// @param unclear the code of a failure that the server has not explained
    private JsonNode exchange(String method, String path, String type, @Nullable Body body, ErrorCode unclear) {
        try {
            return parse(
                    reply(body == null ? connect(request(method, path)) : send(method, path, type, body), unclear));
        } catch (IOException e) {
            throw unanswered(e, unclear);
        }
    }

    private MonodonException unanswered(IOException e, ErrorCode code) {
        return code.error(
                e instanceof JsonProcessingException
                        ? url + " answered, but not in JSON"
                        : "No answer came from " + url + ": " + e,
                e);
    }

    private HttpURLConnection request(String method, String path) throws IOException {
        var call = (HttpURLConnection) URI.create(url + path).toURL().openConnection();
        call.setRequestMethod(method);
        call.setConnectTimeout(Math.toIntExact(connectTimeout.toMillis()));
        call.setReadTimeout(Math.toIntExact(readTimeout.toMillis()));
        // The key must not follow a redirect to another host.
        call.setInstanceFollowRedirects(false);
        call.setRequestProperty(bearer ? "Authorization" : "x-api-key", bearer ? "Bearer " + key : key);
        call.setRequestProperty("Accept", "*/*");
        return call;
    }

    private HttpURLConnection connect(HttpURLConnection call) {
        try {
            call.connect();
            return call;
        } catch (IOException e) {
            throw ErrorCode.UNAVAILABLE.error("Cannot reach the server at " + url + ": " + e.getMessage(), e);
        }
    }

    private HttpURLConnection send(String method, String path, String type, Body body) throws IOException {
        return send(request(method, path), type, body);
    }

    private HttpURLConnection send(HttpURLConnection call, String type, Body body) throws IOException {
        call.setDoOutput(true);
        call.setRequestProperty("Content-Type", type);
        call.setChunkedStreamingMode(CHUNK_BYTES);
        // It is not closed on a failure, which would make half an upload look whole.
        OutputStream output = connect(call).getOutputStream();
        body.write(output);
        output.close();
        return call;
    }

    private InputStream reply(HttpURLConnection call, ErrorCode unclear) throws IOException {
        int status = call.getResponseCode();
        if (status / 100 == 2) {
            return call.getInputStream();
        }
        boolean unauthorized = status == HttpURLConnection.HTTP_UNAUTHORIZED;
        // The JDK drops the body of a 401 to a streamed request. Any other request gets the same reason.
        JsonNode body = problem(unauthorized && call.getDoOutput() ? request("GET", "/api/v1/me") : call);
        String message = body.at("/error/message").asText(body.path("error").asText());
        if (unauthorized) {
            throw ErrorCode.UNAUTHENTICATED.error(
                    ("The server at " + url + " does not accept the key. " + message).strip());
        }
        throw codeOf(body.path("code"), unclear).error(message.isEmpty() ? url + " answered " + status : message);
    }

    private static JsonNode problem(HttpURLConnection call) throws IOException {
        boolean explained = String.valueOf(call.getContentType()).contains("json") && call.getErrorStream() != null;
        return explained ? parse(call.getErrorStream()) : JSON.missingNode();
    }

    private static JsonNode parse(InputStream reply) throws IOException {
        try (reply) {
            return JSON.readTree(reply);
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

    /// Without the key.
    @Override
    public String toString() {
        return url;
    }
}
