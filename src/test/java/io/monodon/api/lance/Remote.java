package io.monodon.api.lance;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.Sdk;
import io.monodon.testing.Server;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/// Runs SDK snippets against a server, each in a database of its own.
///
/// A snippet sees `db` (over `db://`), `native` (the namespace client, whose path to the same tables is `[args.name]`),
/// `embedded` (a local database), `rows(query)` for plain results, and `post(path, body)` for raw calls.
public record Remote(Server server, String database) {
    private static final String PRELUDE = """
            const connect = () => lancedb.connect(`db://${args.name}`, { hostOverride: args.url, apiKey: args.key });
            const db = await connect();
            const native = await lancedb.connectNamespace("rest", { uri: args.url, headers: { "x-api-key": args.key } }, { readConsistencyInterval: 0 });
            const embedded = await lancedb.connect(`memory://${args.name}`);
            const plain = (value) => value?.toJSON ? plain(value.toJSON())
              : ArrayBuffer.isView(value) || Array.isArray(value) ? Array.from(value, plain)
              : value && typeof value === "object" ? Object.fromEntries(Object.entries(value).map(([key, each]) => [key, plain(each)]))
              : value;
            const rows = async (query) => (await query.toArray()).map(plain);
            const ids = async (query) => (await rows(query)).map((row) => row.id);
            const range = (from, to) => Array.from({ length: to - from }, (_, n) => from + n);
            const numbered = (from, to) => range(from, to).map((id) => ({ id, text: `row ${id}` }));
            const post = (path, body, headers) => fetch(`${args.url}/v1/${path}`, {
              method: "POST",
              body: ArrayBuffer.isView(body) ? body : JSON.stringify(body ?? {}),
              headers: { "x-api-key": args.key, "x-lancedb-database": args.name, ...headers },
            });
            const locationOf = async (name) => (await (await post(`table/${name}/describe`)).json()).location;
            """;

    public Remote(Server server) {
        this(server, "db" + UUID.randomUUID().toString().replace("-", ""));
    }

    public JsonNode run(String code) {
        return run(code, Map.of());
    }

    public JsonNode run(String code, Map<String, ?> more) {
        var args = new HashMap<String, Object>(more);
        args.putAll(Map.of("url", server.url(), "key", server.key(), "name", database));
        return Sdk.run(PRELUDE + code, args);
    }
}
