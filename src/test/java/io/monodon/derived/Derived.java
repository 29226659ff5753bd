package io.monodon.derived;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.api.lance.Remote;
import io.monodon.maintenance.Upkeep;
import io.monodon.models.StandInModel;
import io.monodon.testing.OpenApi;
import io.monodon.testing.Server;
import io.restassured.response.Response;
import io.restassured.specification.RequestSpecification;
import java.util.Map;

/// A server that has the stand-in model, for SDK snippets that also see what [Upkeep] gives.
public final class Derived {
    public static final StandInModel MODEL = new StandInModel();
    public static final Server SERVER = Server.start(MODEL.settings());

    private static final OpenApi API = OpenApi.read(java.nio.file.Path.of("openapi/admin-derived.yaml"));

    static {
        Runtime.getRuntime().addShutdownHook(new Thread(SERVER::close));
    }

    private Derived() {}

    static JsonNode run(Remote remote, String code) {
        return Upkeep.run(remote, code, Map.of());
    }

    /// Waits for the end of the job that a reply describes.
    static JsonNode ended(Response started) {
        started.then().statusCode(202);
        return Upkeep.run(
                new Remote(SERVER), "return ended({ id: args.id });", Map.of("id", started.<String>path("id")));
    }

    static JsonNode result(Response started) {
        JsonNode job = ended(started);
        assertThat(job.path("state").asText()).as(job.toString()).isEqualTo("done");
        return job.path("result");
    }

    /// A reply that is as its description says.
    static JsonNode get(RequestSpecification caller, String path) {
        JsonNode reply =
                caller.get("/api/v1/" + path).then().statusCode(200).extract().as(JsonNode.class);
        API.checkReply("GET", "/api/v1/" + path, 200, reply);
        return reply;
    }
}
