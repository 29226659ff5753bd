package io.monodon.upgrade;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.models.StandInModel;
import io.monodon.testing.Server;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/// A view's first refresh, which waits for its model until the release has stopped.
final class UnfinishedJob implements Stored {
    private final StandInModel model;
    private final CompletableFuture<Void> asked = new CompletableFuture<>();
    private final CompletableFuture<Integer> answer = new CompletableFuture<>();

    UnfinishedJob(StandInModel model) {
        this.model = model;
    }

    @Override
    public void write(Server release) {
        model.gate = _ -> {
            asked.complete(null);
            return answer.join();
        };
        Stored.run(release, """
                await db.createTable("waiting", numbered(0, 5));
                const query = "SELECT id, embed(text, 'standin') AS vector FROM old.waiting";
                assert.ok((await admin("POST", "materialized-views/old.unfinished", { query })).id);
                """);
        asked.orTimeout(1, TimeUnit.MINUTES).join();
    }

    void letFinish() {
        answer.complete(200);
    }

    @Override
    public JsonNode read(Server server) {
        return Stored.run(server, """
                const { items } = await get("jobs?entry=old.unfinished");
                return items.filter(({ kind }) => kind === "refresh_view").map(({ id, created, caller }) => ({ id, created, caller }));
                """);
    }

    @Override
    public void use(Server today) {
        Stored.run(today, """
                const refresh = (await get("jobs?entry=old.unfinished")).items.find(({ kind }) => kind === "refresh_view");
                assert.equal((await ended(refresh)).state, "done");
                assert.equal(await (await db.openTable("unfinished")).countRows("vector IS NOT NULL"), 5);
                """);
    }
}
