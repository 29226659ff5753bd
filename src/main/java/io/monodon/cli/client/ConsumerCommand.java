package io.monodon.cli.client;

import io.monodon.base.ErrorCode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "consumer", description = "Lists, sets or deletes the named positions in a table's changes.")
public final class ConsumerCommand extends TableCommand {
    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "NAME",
            description = "The consumer to set or delete. Without one, the consumers are listed.")
    private @Nullable String name;

    @Option(names = "--at", paramLabel = "VERSION", description = Comparison.VERSION)
    private @Nullable String position;

    @Option(
            names = "--hold-for",
            paramLabel = "DURATION",
            description = "How long cleanup keeps a replaced version for it, such as P7D.")
    private @Nullable String holdFor;

    @Option(names = "--delete", description = "Deletes the consumer instead.")
    private boolean delete;

    static String route(String table, String name) {
        return Routes.admin("tables", table, "consumers/" + Routes.escape(name));
    }

    @Override
    void run(Client api) throws IOException {
        if (name == null ? delete || position != null || holdFor != null : delete == (position != null)) {
            throw ErrorCode.INVALID_INPUT.error("Give a consumer's name with either --at or --delete");
        }
        if (name != null) {
            var _ = delete
                    ? api.call("DELETE", route(table, name))
                    : api.put(
                            route(table, name),
                            Client.object().put("position", position).put("hold_for", holdFor));
        }
        answerRows(
                api.get(Routes.admin("tables", table, "consumers")).path("items"),
                "name",
                "position",
                "hold_for",
                "owner",
                "updated");
    }
}
