package io.monodon.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.testing.Iceberg;
import io.monodon.testing.Server;
import java.io.IOException;
import java.util.List;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;

/// Computed columns with a row that fails, a materialized view, an export, and a release of all three.
final class DerivedData implements Stored {
    private static final String EXPORT = """
            const exportTo = async (more) => assert.equal((await ended(await admin("POST", "tables/old.passages/export",
              { to: "old.exported", columns: ["id", "passage"], ...more }))).state, "done");
            """;

    @Override
    public void write(Server release) {
        Stored.run(release, EXPORT + """
                const texts = ["12", "a storm at sea", "34", "56"];
                const table = await db.createTable("documents", texts.map((text, id) => ({ id, text })));
                await table.addColumns({ computed: [
                  { name: "number", valueSql: "CAST(text AS int)" }, { name: "vector", valueSql: "embed(text, 'minilm')" }] });
                await (await table.refreshColumnAsync("number")).wait();
                const query = "SELECT id, unnest(chunk(text, 8)) AS passage, embed(passage, 'standin') AS vector FROM old.documents WHERE id < 3 OR id > 9";
                assert.equal((await ended(await admin("POST", "materialized-views/old.passages", { query, auto_refresh: true }))).state, "done");
                await exportTo({});
                const tables = ["documents", "passages", "exported"].map((name) => ({ id: `old.${name}` }));
                assert.equal((await admin("POST", "releases", { name: "run-1", tables })).complete, true);
                """);
    }

    @Override
    public JsonNode read(Server server) throws IOException {
        var seen = (ObjectNode) Stored.run(server, """
                const seen = { release: await get("releases/run-1"), errors: (await get("tables/old.documents/errors?column=number")).items.at(-1) };
                assert.match(seen.errors.message, /storm/);
                const { query, owner, auto_refresh } = await get("materialized-views/old.passages");
                seen.view = { query, owner, auto_refresh };
                for (const name of ["documents", "passages"]) {
                  const table = await db.openTable(name);
                  seen[name] = { rows: await digest(table.query()) };
                  await table.checkout("run-1");
                  seen[name].released = await digest(table.query());
                }
                for (const name of ["passages", "exported"]) {
                  seen[`lineage of ${name}`] = await get(`entries/old.${name}/lineage`);
                  seen[`steps of ${name}`] = keyed((await get(`entries/old.${name}/lineage/steps`)).items, "version");
                }
                const asked = (await get("jobs?entry=old.exported")).items.filter((each) => each.kind === "export");
                assert.equal(asked.length, 1);
                seen.jobs = keyed(asked, "id");
                return seen;
                """);
        return seen.put("exported", exported(server).toString());
    }

    private static List<String> exported(Server server) throws IOException {
        try (RESTCatalog catalog = Iceberg.connect(server)) {
            return Iceberg.read(catalog.loadTable(TableIdentifier.of(NAMESPACE, "exported"))).stream()
                    .map(List::toString)
                    .sorted()
                    .toList();
        }
    }

    @Override
    public void use(Server today) throws IOException {
        Stored.run(today, EXPORT + """
                const [table, view] = [await db.openTable("documents"), await db.openTable("passages")];
                await table.add([{ id: 10, text: "78" }]);
                await table.delete("id = 0");
                await until(async () => await table.countRows("number = 78 AND vector IS NOT NULL") === 1);
                await until(async () => `${(await ids(view.query().where("vector IS NOT NULL"))).sort()}` === "1,1,10,2");
                const found = await admin("POST", "tables/old.documents/search", { vector: { text: "stormy weather" }, columns: ["text"], limit: 1 });
                assert.match(JSON.stringify(found), /a storm at sea/);
                await exportTo({ replace: true });
                """);
        assertThat(exported(today)).hasSize(4).contains("[10.0, 78]");
    }

    @Override
    public void checkWeeksLater(Server today) {
        Stored.run(today, """
                const view = await db.openTable("passages");
                const versions = (await view.listVersions()).map(({ version }) => version);
                assert.ok(!versions.includes(1), "Versions expire");
                await view.checkout("run-1");
                assert.deepEqual((await ids(view.query())).sort(), [0, 1, 1, 2]);
                const released = `${await view.version()}`;
                assert.ok((await get("entries/old.passages/lineage/steps")).items.some(({ version }) => version === released));
                """);
    }
}
