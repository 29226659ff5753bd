package io.monodon.soak;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Ids;
import io.monodon.testing.Sandbox;
import io.restassured.response.Response;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

/// What is left behind at the start and must be gone at the end, and the records that a tag must keep.
final class Leftovers {
    private final SimulatedClock clock;
    private final Sandbox sandbox;
    private final Path folder;
    private final long tagged;

    Leftovers(SimulatedClock clock, Sandbox sandbox) throws IOException {
        this.clock = clock;
        this.sandbox = sandbox;
        folder = Path.of(sandbox.createLance("abandoned"));
        post("abandoned", "insert", Ids.upload(3, 4));
        post("abandoned", "insert", Ids.upload(4, 5));
        post("abandoned", "tags/create", Map.of("tag", "kept", "version", 2));
        for (int version = 1; version <= 2; version++) {
            Object note = Map.of("actions", List.of(Map.of("setPropertyAction", Map.of("key", "k", "value", "v"))));
            Sandbox.post(
                            sandbox.server().request(),
                            "/v1/transaction/%s$abandoned$%d/alter".formatted(sandbox.name(), version),
                            note)
                    .then()
                    .statusCode(200);
        }
        String upload = post("abandoned", "multipart_write/create", Map.of()).path("upload_id");
        post("abandoned", "insert?upload_part_id=1&upload_id=" + upload, Ids.upload(5, 6));
        // As a crash leaves it.
        Files.writeString(folder.resolve(".tmp-manifest"), "half");

        tagged = Long.parseLong(sandbox.server()
                .request()
                .get("/api/v1/tables/" + sandbox.id("derived"))
                .path("version"));
        post("derived", "tags/create", Map.of("tag", "kept", "version", tagged));
    }

    private Response post(String table, String route, Object body) {
        Response reply = sandbox.lance(sandbox.server().request(), table, route, body);
        reply.then().statusCode(200);
        return reply;
    }

    void check() throws SQLException {
        assertThat(new LocalStore(folder).list("_uploads")).isEmpty();
        assertThat(folder.resolve(".tmp-manifest")).doesNotExist();
        assertThat(clock.texts("SELECT version FROM transaction_note")).containsExactly("2");
        assertThat(clock.texts("SELECT version FROM lineage WHERE created < now() - interval '10 days'"))
                .containsExactly("" + tagged);
    }
}
