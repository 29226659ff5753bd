package io.monodon.cli.client;

import io.monodon.base.ErrorCode;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "jobs", description = "Lists the latest jobs, or follows or cancels one.")
public final class JobsCommand extends ClientCommand {
    @Parameters(arity = "0..1", paramLabel = "JOB", description = "The job to follow to its end.")
    private @Nullable String job;

    @Option(
            names = "--in",
            paramLabel = "ID",
            defaultValue = "$$",
            description = "Lists only the jobs of this table or namespace.")
    private String scope;

    @Option(names = "--limit", defaultValue = "20", description = "Default: ${DEFAULT-VALUE}")
    private int limit;

    @Option(names = "--cancel", description = "Cancels the job instead.")
    private boolean cancel;

    @Override
    void run(Client api) throws IOException, InterruptedException {
        if (job == null && cancel) {
            throw ErrorCode.INVALID_INPUT.error("Name the job to cancel");
        }
        if (job == null) {
            answerRows(
                    api.get("/api/v1/jobs?entry=" + Routes.escape(scope) + "&limit=" + limit)
                            .path("items"),
                    "id",
                    "table",
                    "kind",
                    "state",
                    "progress",
                    "created");
            return;
        }
        if (cancel) {
            var _ = api.post(Routes.admin("jobs", job, "cancel"), Client.object());
        }
        follow(api, job, cancel);
    }
}
