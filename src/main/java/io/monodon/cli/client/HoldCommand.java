package io.monodon.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.client.Client;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "hold",
        description = "Shows what waits after a restore, rolls Iceberg tables forward, or lifts the hold.")
public final class HoldCommand extends ClientCommand {
    private static final String HOLD = "/api/v1/deletion-hold";

    @Option(names = "--roll-forward", description = "Points each Iceberg table and view at its newest metadata file.")
    private boolean rollForward;

    @Option(names = "--lift", description = "Lets earlier keys and users in, and files be deleted.")
    private boolean lift;

    @Option(
            names = "--discard-newer",
            description = "With --lift, gives up the commits of tables that are not rolled forward.")
    private boolean discardNewer;

    @Override
    void run(Client api) throws IOException {
        JsonNode rolled = rollForward
                ? api.post(HOLD + "/roll-forward", Client.object()).path("rolled_forward")
                : Client.JSON.createArrayNode();
        if (lift) {
            var _ = api.call("DELETE", HOLD + "?discard_newer=" + discardNewer);
        }
        boolean held = api.get(HOLD).path("held").asBoolean();
        JsonNode waiting = api.get(HOLD + "/tables").path("items");
        ObjectNode state = Client.object().put("held", held);
        state.set("rolled_forward", rolled);
        state.set("waiting", waiting);
        String verdict = held
                ? "The catalog is on hold. Revoke anew what was revoked since the backup, and then run 'monodon hold --lift'."
                : "The catalog is not on hold.";
        answer(state, () -> section("Rolled forward", rolled) + section("Waiting", waiting) + verdict);
    }

    private static String section(String title, JsonNode tables) {
        return tables.isEmpty() ? "" : title + ":\n" + Cells.table(List.of("id", "newer"), tables, false) + "\n";
    }
}
