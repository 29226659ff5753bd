package io.monodon.cli.client;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.base.ErrorCode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import io.monodon.lance.expr.rules.RowRule;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "grant", description = "Lists, gives or revokes the grants on a namespace or table.")
public final class GrantCommand extends ClientCommand {
    @Parameters(index = "0", paramLabel = "ID", description = ID + " The root is $$.")
    private String id;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "SUBJECT",
            description = "As in service:etl, user:NAME, group:ml or role:analyst. Without one, the grants are listed.")
    private @Nullable String subject;

    @Parameters(
            index = "2..*",
            paramLabel = "PRIVILEGE",
            description = "describe, read, write, manage, create, grant, register or own.")
    private List<String> privileges = List.of();

    @Option(names = "--revoke", description = "Takes the privileges away instead.")
    private boolean revoke;

    @Option(names = "--filter", paramLabel = "SQL", description = "Limits read or write to the rows that this keeps.")
    private @Nullable String filter;

    @Option(
            names = "--columns",
            split = ",",
            paramLabel = "COLUMN",
            description = "Limits read or write to these columns.")
    private @Nullable List<String> columns;

    @Option(
            names = "--mask",
            paramLabel = "COLUMN=SQL",
            description = "Shows an expression in place of a column. It may be repeated.")
    private @Nullable Map<String, String> masks;

    @Override
    void run(Client api) throws IOException {
        var rule = new RowRule(filter, columns, masks);
        if (!rule.limitsNothing() && (revoke || privileges.size() != 1)) {
            throw ErrorCode.INVALID_INPUT.error(
                    "--filter, --columns and --mask go with giving one privilege, read or write");
        }
        String route = Routes.admin("entries", id, "grants");
        if (privileges.isEmpty() && (subject != null || revoke)) {
            throw ErrorCode.INVALID_INPUT.error("Name a subject and at least one privilege");
        }
        for (String privilege : privileges) {
            String grant = route + "/" + Routes.escape(requireNonNull(subject)) + "/" + Routes.escape(privilege);
            JsonNode reply = revoke ? api.call("DELETE", grant) : api.put(grant, rule);
            if (reply.has("previous_owner")) {
                System.err.println(Cells.plain(reply.path("previous_owner").asText() + " no longer owns " + id));
            }
        }
        answerRows(api.all(route), "subject", "privilege", "on", "rule");
    }
}
