package io.monodon.api.lance;

import static org.assertj.core.api.Assertions.assertThat;

import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Ids;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import io.restassured.response.Response;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LostFilesIT {
    @Test
    void aTransactionWithoutAFileIsFoundInItsManifest() {
        Server server = Server.shared();
        Sandbox sandbox = Sandbox.create(server);
        var folder = new LocalStore(Path.of(sandbox.createLance("t")));
        String id =
                sandbox.lance(server.request(), "t", "insert", Ids.upload(0, 1)).path("transaction_id");
        assertThat(folder.list("_transactions")).isEmpty();

        Response found = Sandbox.post(
                server.request(), "/v1/transaction/" + sandbox.name() + "$t$" + id + "/describe", Map.of());
        assertThat(found.<String>path("properties.version")).isEqualTo("2");
    }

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
