package io.monodon.upgrade;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.api.lance.Remote;
import io.monodon.maintenance.Upkeep;
import io.monodon.testing.Server;
import java.io.IOException;
import java.util.Map;

/// One kind of thing that a release stores, all in the namespace [#NAMESPACE].
interface Stored {
    String NAMESPACE = "old";

    /// Has the release store it.
    void write(Server release) throws IOException;

    /// What a user sees of it, from either server. Today's answer may have more keys in any object, so whatever upkeep
    /// adds to, such as a history, is keyed and not listed.
    JsonNode read(Server server) throws IOException;

    /// Goes on using it on today's server, and checks the outcome.
    void use(Server today) throws IOException;

    /// Checks what is left of it once the default retention has passed, and upkeep has run unasked.
    default void checkWeeksLater(Server today) throws IOException {}

    /// Runs an SDK snippet that sees what [Upkeep] gives, and more: `get(path)` fails unless the admin API answers 200,
    /// `done(table, verb, body)` unless its job succeeds, and `digest(query)` stands for rows in any order.
    static JsonNode run(Server server, String code) {
        return Upkeep.run(new Remote(server, NAMESPACE), """
                const get = async (path) => {
                  const reply = await fetch(`${args.url}/api/v1/${path}`, { headers: { "x-api-key": args.key } });
                  assert.equal(reply.status, 200, path);
                  return reply.json();
                };
                const done = async (...request) => {
                  const last = await job(...request);
                  assert.equal(last.state, "done", JSON.stringify(last));
                  return last;
                };
                const keyed = (items, key) => Object.fromEntries(items.map((item) => [item[key], item]));
                const { createHash } = await import("node:crypto");
                const sha = (bytes) => createHash("sha256").update(bytes).digest("hex");
                const digest = async (query) => {
                  const lines = (await rows(query)).map((row) => JSON.stringify(row, (_, value) => typeof value === "bigint" ? `${value}` : value));
                  return `${lines.length} rows, ${sha(lines.sort().join())}`;
                };
                """ + code, Map.of());
    }
}
