package io.monodon.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.monodon.testing.Postgres;
import io.monodon.testing.S3;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.restassured.path.json.JsonPath;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("partner")
class DeadReplicaIT {
    @Test
    void itsJobMovesToAnother() throws Exception {
        var settings = new HashMap<>(S3.shared().root("default"));
        settings.putAll(Postgres.settings(Postgres.create()));
        settings.put("MONODON_ADMIN_KEY", "the key of both");
        var hanging = new AtomicBoolean();
        var stuck = new CountDownLatch(1);
        try (var storage = new Wire(S3.shared().port(), (_, _) -> {
                    if (hanging.get()) {
                        stuck.countDown();
                        Thread.sleep(Duration.ofMinutes(5));
                    }
                    return Wire.Verdict.PASS;
                });
                Server doomed = Server.start(with(settings, "http://127.0.0.1:" + storage.port()))) {
            Sandbox sandbox = Sandbox.create(doomed);
            sandbox.createLance("t");
            hanging.set(true);
            String job = "/api/v1/jobs/"
                    + Sandbox.post(
                                    doomed.request(),
                                    "/api/v1/entries/" + sandbox.id("t") + "/check",
                                    Map.of("deep", true))
                            .path("id");
            assertThat(stuck.await(1, TimeUnit.MINUTES)).isTrue();
            await().until(() -> "running".equals(doomed.request().get(job).path("state")));
            doomed.kill();

            try (Server heir = Server.start(settings)) {
                JsonPath ended = await().atMost(Duration.ofSeconds(45))
                        .until(() -> heir.request().get(job).jsonPath(), seen -> seen.get("ended") != null);
                assertThat(ended.getString("state")).isEqualTo("done");
                assertThat(ended.getInt("attempt")).isEqualTo(2);
                assertThat(ended.getList("result.problems")).isEmpty();
            }
        }
    }

    private static Map<String, String> with(Map<String, String> settings, String endpoint) {
        var changed = new HashMap<>(settings);
        changed.put("MONODON_STORAGE_DEFAULT_ENDPOINT", endpoint);
        return changed;
    }
}
