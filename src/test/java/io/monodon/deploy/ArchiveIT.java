package io.monodon.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ArchiveIT {
    @Test
    void runsOutsideTheCheckout(@TempDir Path folder) throws IOException, InterruptedException {
        Path archive;
        try (var found = Files.newDirectoryStream(Path.of("target"), "monodon-*.tar.gz")) {
            archive = found.iterator().next().toAbsolutePath();
        }
        Path home = Files.createDirectories(folder.resolve("with space"));
        assertThat(new ProcessBuilder("tar", "-xzf", archive.toString())
                        .directory(home.toFile())
                        .start()
                        .waitFor())
                .isZero();
        String unpacked = archive.getFileName().toString().replace(".tar.gz", "");
        assertThat(home.toFile().list()).containsExactly(unpacked);
        Path link = Files.createSymbolicLink(
                folder.resolve("monodon"), home.resolve(unpacked).resolve("bin/monodon"));

        // The prefix moves to another folder and puts the archive's launcher in place of the checkout's.
        try (Server server =
                Server.start(Map.of("LAUNCHER", link.toString()), "sh", "-c", "cd / && exec \"$LAUNCHER\" \"$@\"")) {
            Sandbox sandbox = Sandbox.create(server);
            sandbox.createLance("t");
            assertThat(sandbox.count(server.request(), "t").asString()).isEqualTo("3");
            assertThat(server.anonymous().get("/").asString()).contains("<script");
            assertThat(server.dataDir().resolve("cache")).isNotEmptyDirectory();
        }
    }
}
