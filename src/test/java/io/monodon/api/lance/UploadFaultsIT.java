package io.monodon.api.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.testing.FaultyProxy;
import io.monodon.testing.Ids;
import io.monodon.testing.S3;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// An insert in parts, while storage fails each of the calls of its completion in turn.
@Tag("partner")
class UploadFaultsIT {
    @Test
    void sendingTheCompletionAgainAddsTheRowsOnce() {
        try (var storage = new FaultyProxy(S3.shared().port(), Duration.ZERO)) {
            var settings = new HashMap<>(S3.shared().root("default"));
            settings.replaceAll((_, value) -> value.equals(S3.shared().url()) ? storage.url() : value);
            try (Server server = Server.start(settings)) {
                Sandbox sandbox = Sandbox.create(server);
                sandbox.createLance("t");
                var statuses = new ArrayList<Integer>();
                for (int healthy = 0; !statuses.contains(200); healthy++) {
                    String upload = "?upload_id="
                            + server.request()
                                    .post(sandbox.lancePath("t", "multipart_write/create"))
                                    .path("upload_id");
                    sandbox.lance(server.request(), "t", "insert" + upload, Ids.upload(0, 2))
                            .then()
                            .statusCode(200);
                    String complete = sandbox.lancePath("t", "multipart_write/complete" + upload);

                    storage.failAfter(healthy);
                    statuses.add(server.request().post(complete).statusCode());
                    storage.recover();

                    server.request().post(complete).then().statusCode(200);
                    assertThat(sandbox.count(server.request(), "t").asString())
                            .isEqualTo("" + (3 + 2 * statuses.size()));
                }
                assertThat(statuses).hasSizeGreaterThan(5).contains(503);
                assertThat(Ids.parse(sandbox.lance(server.request(), "t", "query", Map.of("k", 1000))
                                .asByteArray()))
                        .hasSize(3 + 2 * statuses.size());
            }
        }
    }
}
