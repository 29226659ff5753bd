package io.monodon.api.lance;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.model.Body;
import io.monodon.testing.OpenApi;
import io.monodon.testing.Server;
import io.restassured.response.Response;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpRequest;
import org.apache.hc.core5.http.io.entity.BufferedHttpEntity;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.util.Timeout;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.function.Executable;
import org.lance.namespace.client.apache.ApiClient;
import org.lance.namespace.client.apache.ApiException;

/// The official Java client of the Lance Namespace specification, and plain calls for what it lacks. Every JSON reply
/// is held against `openapi/lance.yaml`.
final class SpecClient {
    private static final OpenApi DESCRIBED = OpenApi.read(Path.of("openapi/lance.yaml"));

    private SpecClient() {}

    static ApiClient connect() {
        var client = new ApiClient(HttpClients.custom()
                .disableAutomaticRetries()
                .setDefaultRequestConfig(RequestConfig.custom()
                        .setResponseTimeout(Timeout.ofSeconds(20))
                        .build())
                .addResponseInterceptorLast((response, entity, context) -> {
                    if (entity != null
                            && String.valueOf(entity.getContentType()).startsWith("application/json")) {
                        var reply = (ClassicHttpResponse) response;
                        reply.setEntity(new BufferedHttpEntity(reply.getEntity()));
                        HttpRequest request = HttpCoreContext.cast(context).getRequest();
                        DESCRIBED.checkReply(
                                request.getMethod(),
                                request.getPath().split("\\?")[0],
                                response.getCode(),
                                Body.JSON.readTree(reply.getEntity().getContent()));
                    }
                })
                .build());
        return client.setBasePath(Server.shared().url())
                .addDefaultHeader("Authorization", "Bearer " + Server.shared().key());
    }

    static JsonNode post(String route, Object body) throws IOException {
        Response response = Server.shared()
                .request()
                .contentType("application/json")
                .body(Body.JSON.writeValueAsString(body))
                .post("/v1/" + route);
        JsonNode reply = Body.JSON.readTree(response.asByteArray());
        DESCRIBED.checkReply("POST", "/v1/" + route.split("\\?")[0], response.statusCode(), reply);
        return reply;
    }

    /// The status and the error code of a call that fails, as in `404/4`.
    static String failure(Executable call) throws IOException {
        ApiException error = Assertions.assertThrows(ApiException.class, call);
        return error.getCode() + "/"
                + Body.JSON.readTree(error.getResponseBody()).get("code");
    }
}
