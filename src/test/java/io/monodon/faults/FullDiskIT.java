package io.monodon.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.monodon.testing.Ids;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/// A server whose data dir, with its database and its tables, is a small file system that only it has mounted.
@Tag("partner")
class FullDiskIT {
    private static final String ON_SMALL_DISK =
            "for data; do :; done; mkdir \"$data\" && mount -t tmpfs -o size=160m tmpfs \"$data\" && exec \"$@\"";

    private final Ledger ledger = new Ledger();
    private long id = 10;

    @Test
    void writesFailCleanlyAndGoOnOnceThereIsRoom() throws Exception {
        try (Server server = Server.start(
                Map.of("MONODON_ADMIN_KEY", "a key"),
                "unshare",
                "--map-root-user",
                "--mount",
                "sh",
                "-c",
                ON_SMALL_DISK,
                "sh")) {
            Path data = Path.of("/proc/" + server.pid() + "/root" + server.dataDir());
            Sandbox sandbox = Sandbox.create(server);
            sandbox.createLance("t");
            Path filler = data.resolve("filler");
            // Each page of room lets a commit get one file further.
            for (int pages = 0; pages < 12; pages++) {
                fill(filler, pages);
                append(sandbox);
                append(sandbox);
                Files.delete(filler);
                await().atMost(Duration.ofMinutes(1)).until(() -> append(sandbox));
                check(sandbox);
            }

            fill(filler, 0);
            assertThat(append(sandbox)).isFalse();
            await().until(() -> server.anonymous().get("/q/health/well").statusCode() == 503);
            check(sandbox);

            // The database dies, and has no room to start in.
            String postmaster = Files.readAllLines(data.resolve("postgres/cluster/postmaster.pid"))
                    .getFirst();
            ProcessHandle.of(Long.parseLong(postmaster)).orElseThrow().destroyForcibly();
            await().atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofMillis(10))
                    .until(() -> {
                        fill(filler, 0);
                        return server.log().contains("PostgreSQL did not start");
                    });
            Files.delete(filler);
            await().atMost(Duration.ofMinutes(1)).until(() -> append(sandbox));
            check(sandbox);
        }
    }

    private static void fill(Path filler, int freePages) throws IOException {
        try (var file = FileChannel.open(filler, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            assertThatThrownBy(() -> {
                        while (true) {
                            file.write(ByteBuffer.allocate(1 << 20));
                        }
                    })
                    .hasMessageContaining("No space left");
            file.truncate(file.size() - 4096L * freePages);
        }
    }

    private boolean append(Sandbox sandbox) {
        id++;
        Ledger.Answer answer =
                Ledger.Answer.of(sandbox.lance(sandbox.server().request(), "t", "insert", Ids.upload(id, id + 1))
                        .statusCode());
        ledger.added(id, answer);
        return answer == Ledger.Answer.ACKNOWLEDGED;
    }

    private void check(Sandbox sandbox) {
        ledger.check(() -> Ids.parse(
                        sandbox.lance(sandbox.server().request(), "t", "query", Map.of("vector", List.of()))
                                .then()
                                .statusCode(200)
                                .extract()
                                .asByteArray())
                .stream()
                .map(row -> ((Number) row.getFirst()).longValue())
                .toList());
    }
}
