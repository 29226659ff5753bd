package io.monodon.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.client.Client;
import io.monodon.client.Routes;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/// A command that calls a running server, and answers in a table or in JSON.
@Command(sortOptions = false)
abstract class ClientCommand implements Callable<Integer> {
    static final String ID = "Namespaces and the name, joined by dots. Put a part that holds a dot in backticks.";

    private static final Duration POLL = Duration.ofMillis(100);

    @Option(names = "--json", order = 80, description = "Answers in JSON.")
    private boolean json;

    @Mixin
    private Connection connection = new Connection();

    abstract void run(Client api) throws IOException, InterruptedException;

    @Override
    public Integer call() throws IOException, InterruptedException {
        try {
            run(connection.open());
        } catch (MonodonException e) {
            // The server's message can quote a name or a value, which must not steer the terminal.
            throw e.code().error(Cells.plain(String.valueOf(e.getMessage())), e);
        }
        return 0;
    }

    boolean wantsJson() {
        return json;
    }

    /// Prints `value` for a script, or `text` for a person.
    void answer(Object value, Supplier<String> text) throws IOException {
        System.out.println(json ? Client.JSON.writeValueAsString(value) : text.get());
    }

    void answerRows(Iterable<JsonNode> rows, String... fields) throws IOException {
        answer(rows, () -> Cells.table(List.of(fields), rows, false));
    }

    /// The id in the reply of a route that starts a job, in the admin API or the Lance protocol.
    static String jobOf(JsonNode reply) {
        return reply.path(reply.has("job_id") ? "job_id" : "id").asText();
    }

    /// Waits for a job, and fails if it does. It goes on in the server if this command is stopped.
    static JsonNode await(Client api, String id) throws InterruptedException {
        return checkDone(awaitEnd(api, id));
    }

    static JsonNode awaitEnd(Client api, String id) throws InterruptedException {
        JsonNode job = api.get("/api/v1/jobs/" + Routes.escape(id));
        try (var bar = new ProgressBar(
                job.path("kind").asText() + " " + job.path("table").asText())) {
            while (!job.has("ended")) {
                bar.show(job.path("progress").asDouble());
                Thread.sleep(POLL);
                job = api.get("/api/v1/jobs/" + Routes.escape(id));
            }
        }
        return job;
    }

    static JsonNode checkDone(JsonNode job) {
        if (!job.path("state").asText().equals("done")) {
            throw ErrorCode.INVALID_STATE.error(Cells.plain("Job %s %s: %s"
                    .formatted(
                            job.path("id").asText(),
                            job.path("state").asText(),
                            job.at("/error/message").asText("someone cancelled it"))));
        }
        return job;
    }

    void follow(Client api, String id, boolean detach) throws IOException, InterruptedException {
        JsonNode job = detach ? api.get("/api/v1/jobs/" + Routes.escape(id)) : await(api, id);
        String state =
                Cells.plain("Job %s is %s".formatted(id, job.path("state").asText()));
        JsonNode steps = job.at("/result/steps");
        answer(
                job,
                () -> steps.isEmpty() ? state : state + "\n" + Cells.table(List.of("step", "counts"), steps, false));
    }
}
