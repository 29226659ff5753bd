package io.monodon.cli.client;

import io.monodon.client.Client;
import io.monodon.client.Routes;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "audit", description = "Shows the latest events of the audit log.")
public final class AuditCommand extends ClientCommand {
    @Parameters(arity = "0..1", paramLabel = "ID", description = "Only this table, or this namespace and all below it.")
    private @Nullable String object;

    @Option(names = "--caller", description = "As in service:etl.")
    private @Nullable String caller;

    @Option(names = "--action", description = "As in drop or add_grant.")
    private @Nullable String action;

    @Option(names = "--outcome", description = "done, unchanged, denied, failed or unknown.")
    private @Nullable String outcome;

    @Option(names = "--search", description = "Text in the caller, action, object or detail.")
    private @Nullable String search;

    @Option(names = "--since", description = "As in 2027-01-31T12:00:00Z.")
    private @Nullable String since;

    @Option(names = "--limit", defaultValue = "50", description = "Default: ${DEFAULT-VALUE}")
    private int limit;

    @Override
    void run(Client api) throws IOException {
        String route = "/api/v1/audit?limit=" + limit
                + Routes.parameter("object", object)
                + Routes.parameter("caller", caller)
                + Routes.parameter("action", action)
                + Routes.parameter("outcome", outcome)
                + Routes.parameter("search", search)
                + Routes.parameter("since", since);
        answerRows(api.get(route).path("items"), "at", "caller", "action", "object", "outcome", "count", "detail");
    }
}
