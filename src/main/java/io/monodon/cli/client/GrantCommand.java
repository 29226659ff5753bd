package io.monodon.cli.client;

import static java.util.Objects.requireNonNull;

import io.monodon.base.ErrorCode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import java.io.IOException;
import java.util.List;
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

    @Override
    void run(Client api) throws IOException {
        String route = Routes.admin("entries", id, "grants");
        if (privileges.isEmpty() && (subject != null || revoke)) {
            throw ErrorCode.INVALID_INPUT.error("Name a subject and at least one privilege");
        }
        for (String privilege : privileges) {
            var _ = api.call(
                    revoke ? "DELETE" : "PUT",
                    route + "/" + Routes.escape(requireNonNull(subject)) + "/" + Routes.escape(privilege));
        }
        answerRows(api.all(route), "subject", "privilege", "on");
    }
}
