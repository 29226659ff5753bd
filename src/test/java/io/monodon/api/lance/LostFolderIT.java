package io.monodon.api.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.storage.LocalStore;
import io.monodon.testing.Ids;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.restassured.response.Response;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class LostFolderIT {
    @Test
    void aTableWhoseFilesAreGoneSaysSoAndIsNotMadeAnew() {
        Server server = Server.shared();
        Sandbox sandbox = Sandbox.create(server);
        var folder = new LocalStore(Path.of(sandbox.createLance("t")));
        folder.deleteFolder("");

        for (Response reply : List.of(
                sandbox.lance(server.request(), "t", "insert", Ids.upload(0, 1)),
                sandbox.count(server.request(), "t"))) {
            assertThat(reply.<String>path("error")).contains("had reached version 1", "removed or moved");
        }
        assertThat(folder.isEmpty()).isTrue();
    }
}
