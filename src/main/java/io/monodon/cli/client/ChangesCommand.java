package io.monodon.cli.client;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.base.ErrorCode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "changes",
        description = "Prints each row that has changed between two versions of a table, as a line of JSON.")
public final class ChangesCommand extends TableCommand {
    private static final int PAGE_ROWS = 10_000;

    @Parameters(index = "1", arity = "0..1", paramLabel = "FROM", description = Comparison.VERSION)
    private @Nullable String from;

    @Option(names = "--consumer", paramLabel = "NAME", description = "Starts at its position, in place of FROM.")
    private @Nullable String consumer;

    @Option(names = "--advance", description = "Moves the consumer on once every row has been written.")
    private boolean advance;

    @Mixin
    private Comparison comparison = new Comparison();

    @Override
    void run(Client api) throws IOException {
        if (advance && consumer == null) {
            throw ErrorCode.INVALID_INPUT.error("--advance needs --consumer");
        }
        ObjectNode body =
                comparison.toBody().put("from", from).put("consumer", consumer).put("limit", PAGE_ROWS);
        // Unlike `System.out`, it fails when the disk is full or the reader has gone.
        var out = new BufferedOutputStream(new FileOutputStream(FileDescriptor.out));
        JsonNode page;
        do {
            page = api.post(Routes.admin("tables", table, "changes"), body);
            for (JsonNode row : page.path("rows")) {
                out.write(Client.JSON.writeValueAsBytes(row));
                out.write('\n');
            }
            out.flush();
            body.put("after", page.path("next").textValue());
        } while (page.has("next"));
        if (advance) {
            var _ = api.put(
                    ConsumerCommand.route(table, requireNonNull(consumer)),
                    Client.object().put("position", page.path("to").asText()));
        }
    }
}
