package io.monodon.maintenance;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.api.lance.Remote;
import io.monodon.testing.Server;
import java.util.Map;

/// Runs SDK snippets that also see `admin(method, path, body)`, `job(table, verb, body)`, which waits for the job's
/// end, `until(condition)`, `files(folder)` and `age(folder)`, which makes every file there look eight days old.
public final class Upkeep {
    private static final String PRELUDE = """
            const admin = async (method, path, body) => {
              const headers = { "x-api-key": args.key, "content-type": "application/json" };
              return (await fetch(`${args.url}/api/v1/${path}`, { method, headers, body: body && JSON.stringify(body) })).json();
            };
            const until = async (condition) => {
              for (const start = Date.now(); Date.now() - start < 60_000; await new Promise((go) => setTimeout(go, 100))) {
                const value = await condition();
                if (value) return value;
              }
              assert.fail(`Not within a minute: ${condition}`);
            };
            const ended = (started) => until(async () => {
              assert.ok(started.id, JSON.stringify(started));
              const now = await admin("GET", `jobs/${started.id}`);
              return now.ended && now;
            });
            const job = async (table, verb, body) => ended(await admin("POST", `entries/${args.name}.${table}/${verb}`, body));
            const files = (folder) => fs.readdirSync(folder, { recursive: true }).map((file) => `${folder}/${file}`)
              .filter((file) => fs.statSync(file, { throwIfNoEntry: false })?.isFile());
            const age = (folder) => files(folder).forEach((file) => fs.utimesSync(file, new Date(), new Date(Date.now() - 8 * 864e5)));
            const folderOf = async (name) => (await admin("GET", `entries/${args.name}.${name}`)).location;
            const withoutStableIds = async (name, values) => {
              const options = encodeURIComponent(JSON.stringify({ new_table_enable_stable_row_ids: "false" }));
              const column = (key, type) => arrow.vectorFromArray(values.map((row) => row[key]), type);
              const data = new arrow.Table({ id: column("id", new arrow.Float64()), text: column("text", new arrow.Utf8()) });
              const reply = await post(`table/${name}/create?storage_options=${options}`, arrow.tableToIPC(data, "stream"));
              assert.equal(reply.status, 200, await reply.text());
              return db.openTable(name);
            };
            const noHistory = { steps: ["expire_versions"], policy: { keep_for: "PT0S" } };
            """;

    private Upkeep() {}

    public static JsonNode run(Remote remote, String code, Map<String, ?> more) {
        return remote.run(PRELUDE + code, more);
    }

    public static JsonNode run(String code) {
        return run(new Remote(Server.shared()), code, Map.of());
    }
}
