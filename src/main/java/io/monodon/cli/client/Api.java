package io.monodon.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.model.Name;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A server's HTTP routes. It uses the JDK's older client, which starts several times as fast as the newer one.
record Api(String url, String key) {
    static final ObjectMapper JSON = new ObjectMapper();

    private static final int CONNECT_MILLIS = 10_000;
    private static final int CHUNK_BYTES = 256 << 10;

    interface Body {
        void write(OutputStream output) throws IOException;
    }

    /// Text as one segment of a path, or as a parameter's value.
    static String escape(Object text) {
        return URLEncoder.encode(text.toString(), UTF_8).replace("+", "%20");
    }

    /// A route of the Lance protocol, with a delimiter that no name can hold.
    static String lance(String id, String route) {
        return "/v1/table/" + escape(String.join("\u001f", Name.fromString(id).parts())) + "/" + route
                + "?delimiter=%1F";
    }

    static ObjectNode object() {
        return JSON.createObjectNode();
    }

    JsonNode get(String path) throws IOException {
        return call("GET", path);
    }

    JsonNode call(String method, String path) throws IOException {
        return parse(open(method, path, "", null));
    }

    JsonNode post(String path, JsonNode body) throws IOException {
        return parse(stream(path, body));
    }

    JsonNode put(String path, JsonNode body) throws IOException {
        return parse(open("PUT", path, "application/json", output -> output.write(JSON.writeValueAsBytes(body))));
    }

    InputStream stream(String path, JsonNode body) throws IOException {
        return open("POST", path, "application/json", output -> output.write(JSON.writeValueAsBytes(body)));
    }

    JsonNode upload(String path, Body body) throws IOException {
        return parse(open("POST", path, "application/octet-stream", body));
    }

    /// Every item of a listing, whose path has a query already.
    List<JsonNode> all(String path) throws IOException {
        var items = new ArrayList<JsonNode>();
        for (String after = ""; after != null; ) {
            JsonNode page = get(path + (after.isEmpty() ? "" : "&after=" + escape(after)));
            page.path("items").forEach(items::add);
            after = page.path("next").textValue();
        }
        return items;
    }

    private static JsonNode parse(InputStream reply) throws IOException {
        try (reply) {
            return JSON.readTree(reply);
        }
    }

    private InputStream open(String method, String path, String type, @Nullable Body body) throws IOException {
        var call = (HttpURLConnection) URI.create(url + path).toURL().openConnection();
        call.setRequestMethod(method);
        call.setConnectTimeout(CONNECT_MILLIS);
        // The key must not follow a redirect to another host.
        call.setInstanceFollowRedirects(false);
        call.setRequestProperty("x-api-key", key);
        call.setRequestProperty("Accept", "*/*");
        if (body != null) {
            call.setDoOutput(true);
            call.setRequestProperty("Content-Type", type);
            call.setChunkedStreamingMode(CHUNK_BYTES);
        }
        try {
            call.connect();
        } catch (IOException e) {
            throw ErrorCode.UNAVAILABLE.error("Cannot reach the server at " + url + ": " + e.getMessage(), e);
        }
        if (body != null) {
            // It is not closed on a failure, which would make half an upload look whole.
            OutputStream output = call.getOutputStream();
            body.write(output);
            output.close();
        }
        if (call.getResponseCode() >= HttpURLConnection.HTTP_MULT_CHOICE) {
            throw refusal(call);
        }
        return call.getInputStream();
    }

    private MonodonException refusal(HttpURLConnection call) throws IOException {

        boolean explained = call.getErrorStream() != null
                && String.valueOf(call.getContentType()).startsWith("application/json");
        JsonNode error = explained ? parse(call.getErrorStream()).path("error") : object();
        if (call.getResponseCode() == HttpURLConnection.HTTP_UNAUTHORIZED) {
            return ErrorCode.UNAUTHENTICATED.error(
                    Cells.plain("The server at " + url + " does not accept the key. " + error.asText())
                            .strip());
        }
        return ErrorCode.INVALID_STATE.error(
                Cells.plain(error.isTextual() ? error.textValue() : url + " answered " + call.getResponseCode()));
    }
}
