package io.monodon.api.lance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.Ids;
import io.monodon.testing.Postgres;
import io.monodon.testing.S3;
import io.monodon.testing.Server;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

/// Two servers that share only a database and a bucket, under a small memory budget.
class ReplicasIT {
    @Test
    void eachReadsTheOthersWritesAndAKeyStaysUnique() throws Exception {
        PGSimpleDataSource database = Postgres.create();
        var settings = new HashMap<>(S3.shared().root("default"));
        settings.putAll(Map.of(
                "MONODON_DATABASE_URL", database.getUrl(),
                "MONODON_DATABASE_USER", database.getUser(),
                "MONODON_DATABASE_PASSWORD", database.getPassword(),
                "MONODON_ADMIN_KEY", "one-key-for-both-replicas",
                "MONODON_MEMORY", "256M"));
        try (Server first = Server.start(settings);
                Server second = Server.start(settings)) {
            JsonNode ids = new Remote(first)
                    .run("""
                    const other = await lancedb.connect(`db://${args.name}`, { hostOverride: args.second, apiKey: args.key });
                    const tables = [await db.createTable("t", numbered(0, 1)), await other.openTable("t")];
                    for (const id of range(1, 7)) {
                      await tables[id % 2].add(numbered(id, id + 1));
                      assert.equal(await tables[1 - (id % 2)].countRows(), id + 1);
                    }
                    for (const id of range(7, 10)) {
                      await Promise.all([...tables, ...tables].map((table) =>
                        table.mergeInsert("id").whenMatchedUpdateAll().whenNotMatchedInsertAll().execute(numbered(id, id + 1))));
                    }
                    const direct = await lancedb.connectNamespace("rest", { uri: args.second, headers: { "x-api-key": args.key } });
                    assert.equal((await (await post("table/t/describe")).json()).storage_options.aws_endpoint, args.s3.aws_endpoint);
                    await (await direct.openTable("t", [args.name], { storageOptions: args.s3 })).add(numbered(10, 11));

                    // Neither replica takes a new table for the one that it has just read at the same location.
                    const location = `${await locationOf("t")}-reused`;
                    for (const id of range(0, 3)) {
                      await post("table/again/declare", { location });
                      const upload = arrow.tableToIPC(arrow.tableFromJSON(numbered(id, id + 1)), "stream");
                      assert.equal((await (await post("table/again/insert", upload)).json()).version, 1);
                      assert.deepEqual(await ids((await other.openTable("again")).query()), [id]);
                      await db.dropTable("again");
                    }

                    const huge = arrow.tableToIPC(arrow.tableFromArrays({ id: new Float64Array(27_000_000) }), "stream");
                    assert.match(await (await post("table/t/insert", huge)).text(), /more than the server's 192 MiB.*"code":13/);
                    return ids(tables[0].query());""", Map.of("second", second.url(), "s3", S3.shared().lanceOptions()));
            assertThat(Ids.of(ids)).containsExactlyInAnyOrderElementsOf(Ids.range(0, 11));
        }
    }
}
