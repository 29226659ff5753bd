package io.monodon.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "tag", description = "Lists, makes or deletes the tags of a Lance table.")
public final class TagCommand extends TableCommand {
    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "TAG",
            description = "The tag to make. Without one, the tags are listed.")
    private @Nullable String tag;

    @Option(names = "--at", paramLabel = "VERSION", description = "The version to tag. The latest unless given.")
    private @Nullable Long version;

    @Option(names = "--delete", description = "Deletes the tag instead.")
    private boolean delete;

    @Override
    void run(Client api) throws IOException {
        if (delete) {
            var _ = api.post(Routes.lance(table, "tags/delete"), Client.object().put("tag", tag));
        } else if (tag != null) {
            long tagged = version != null
                    ? version
                    : api.post(Routes.lance(table, "describe"), Client.object().put("vend_credentials", false))
                            .path("version")
                            .asLong();
            var _ = api.post(
                    Routes.lance(table, "tags/create"),
                    Client.object().put("tag", tag).put("version", tagged));
        }
        answerRows(
                api.post(Routes.lance(table, "tags/list"), Client.object())
                        .path("tags")
                        .propertyStream()
                        .<JsonNode>map(found -> ((ObjectNode) found.getValue()).put("tag", found.getKey()))
                        .toList(),
                "tag",
                "version",
                "branch");
    }
}
