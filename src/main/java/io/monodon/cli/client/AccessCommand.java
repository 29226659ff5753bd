package io.monodon.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "access", description = "Says what a subject may do with a namespace or table, and why.")
public final class AccessCommand extends ClientCommand {
    @Parameters(index = "0", paramLabel = "ID", description = ID + " The root is $$.")
    private String id;

    @Parameters(index = "1", paramLabel = "SUBJECT", description = "As in service:etl, user:NAME or role:analyst.")
    private String subject;

    @Override
    void run(Client api) throws IOException {
        JsonNode answer = api.get(Routes.admin("entries", id, "access/" + Routes.escape(subject)));
        answer(answer, () -> Cells.table(List.of("privilege", "extent", "reason"), answer.path("privileges"), false));
    }
}
