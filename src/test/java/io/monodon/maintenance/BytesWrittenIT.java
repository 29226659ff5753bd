package io.monodon.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.api.lance.Remote;
import io.monodon.storage.ObjectInfo;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Iceberg;
import io.monodon.testing.Sandbox;
import io.monodon.testing.Server;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.junit.jupiter.api.Test;

class BytesWrittenIT {
    @Test
    void aLanceTablesCountsAddUpToItsFolder() {
        Upkeep.run("""
                const table = await db.createTable("t", numbered(0, 100));
                await admin("PUT", `entries/${args.name}.t/policy`, { enabled: false });
                const folder = await folderOf("t");
                const stored = (below = "") => files(folder + below).reduce((sum, file) => sum + fs.statSync(file).size, 0);
                const written = async () => {
                  const { by_users, by_upkeep } = (await admin("GET", `tables/${args.name}.t`)).bytes_written;
                  return [by_users, by_upkeep];
                };
                await table.add(numbered(100, 200));
                await table.update({ where: "id < 5", values: { text: "changed" } });
                const byUsers = stored();
                assert.deepEqual(await written(), [byUsers, 0]);

                await job("t", "maintain", { steps: ["compact"] });
                await table.createIndex("id", { waitTimeoutSeconds: 60 });
                const byUpkeep = stored() - byUsers;
                assert.ok(byUpkeep > 0);
                assert.deepEqual(await written(), [byUsers, byUpkeep]);

                const before = stored("/data") + stored("/_versions");
                await (await native.openTable("t", [args.name])).add(numbered(200, 300));
                const manifest = files(`${folder}/_versions`).filter((file) => file.endsWith(".manifest")).sort()[0];
                const [now] = await written();
                assert.ok(now > byUsers + fs.statSync(manifest).size && now <= byUsers + stored("/data") + stored("/_versions") - before);
                """);
    }

    @Test
    void anIcebergTableCountsItsEnginesDataFilesAndTheServersOwn() {
        Server server = Server.shared();
        Sandbox sandbox = Sandbox.create(server);
        Table table = sandbox.createIceberg("i");
        Iceberg.append(table, List.of(List.of(8L)));
        long byUsers = stored(table, ".*\\.(parquet|json)");
        long before = stored(table, ".*\\.(parquet|json|avro)");
        JsonNode written = Upkeep.run(new Remote(server, sandbox.name()), """
                await job("i", "maintain", { steps: ["compact"] });
                return (await admin("GET", `tables/${args.name}.i`)).bytes_written;
                """, Map.of());
        assertThat(written.path("by_users").asLong()).isEqualTo(byUsers);
        assertThat(written.path("by_upkeep").asLong())
                .isPositive()
                .isEqualTo(stored(table, ".*\\.(parquet|json|avro)") - before);
    }

    private static long stored(Table table, String paths) {
        return new LocalStore(Path.of(URI.create(table.location())))
                .list("").stream()
                        .filter(file -> file.path().matches(paths))
                        .mapToLong(ObjectInfo::size)
                        .sum();
    }
}
