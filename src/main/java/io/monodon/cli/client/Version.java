package io.monodon.cli.client;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.client.Client;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/// The options that pick a version of a Lance table.
final class Version {
    @Option(names = "--at", paramLabel = "VERSION", description = "A version's number. The latest unless given.")
    private @Nullable Long number;

    @Option(names = "--tag", description = "A tag or a release.")
    private @Nullable String tag;

    @Option(names = "--branch", description = "A branch other than main.")
    private @Nullable String branch;

    ObjectNode toBody() {
        return Client.object().put("version", number).put("tag", tag).put("branch", branch);
    }
}
