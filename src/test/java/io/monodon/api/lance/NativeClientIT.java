package io.monodon.api.lance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.testing.Ids;
import io.monodon.testing.Server;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// The SDK's namespace client, which reads and writes storage itself and asks the server only for versions.
class NativeClientIT {
    private final Remote remote = new Remote(Server.shared());

    @BeforeEach
    void createNamespace() {
        remote.run("await native.createNamespace([args.name]);");
    }

    @Test
    void commitsThroughTheServerWhichReadsWhatItWrote() {
        remote.run("""
                const table = await native.createTable("t", numbered(0, 1000), [args.name]);
                await table.add(numbered(1000, 1500));
                await table.delete("id % 2 = 1");
                const served = await db.openTable("t");
                assert.deepEqual(await rows(served.query()), await rows(table.query()));
                assert.equal(await served.countRows(), 750);
                await served.add(numbered(2000, 2001));
                assert.equal(await table.countRows(), 751);
                assert.deepEqual(fs.readdirSync(`${await locationOf("t")}/_versions`).filter((name) => name.includes(".manifest-")), []);
                await assert.rejects(native.createTable("t", numbered(0, 1), [args.name]), /already exists/);""");
    }

    @Test
    void racesWithItselfAndWithTheServer() {
        JsonNode ids = remote.run("""
                const served = await db.createTable("t", numbered(0, 1));
                const writers = [served, await native.openTable("t", [args.name]), await native.openTable("t", [args.name])];
                await Promise.all(writers.map(async (table, writer) => {
                  for (const n of range(0, 10)) await table.add(numbered(1 + writer * 10 + n, 2 + writer * 10 + n));
                }));
                return ids(served.query());""");
        assertThat(Ids.of(ids)).containsExactlyInAnyOrderElementsOf(Ids.range(0, 31));
    }

    @Test
    void whatItDoesInStorageUnaskedIsSeen() {
        remote.run("""
                const table = await native.createTable("t", numbered(0, 1), [args.name]);
                const served = await db.openTable("t");
                await (await table.tags()).create("first", 1);
                assert.equal(await (await served.tags()).getVersion("first"), 1);

                for (const id of [5, 6]) {
                  await (await (await table.branches()).create("dev")).add(numbered(id, id + 1));
                  assert.deepEqual(await ids((await (await served.branches()).checkout("dev")).query()), [0, id]);
                  await (await table.branches()).delete("dev");
                }

                await (await table.tags()).delete("first");
                for (const id of range(1, 4)) await table.add(numbered(id, id + 1));
                await table.optimize({ cleanupOlderThan: new Date(Date.now() + 1000), deleteUnverified: true });
                assert.deepEqual((await served.listVersions()).map(({ version }) => version), [await table.version()]);
                assert.deepEqual(await ids(served.query()), range(0, 4));""");
    }

    @Test
    void aCommitStraightToStorageIsAdopted(@TempDir Path folder) {
        remote.run("""
                const served = await db.createTable("t", numbered(0, 1));
                const managed = await native.openTable("t", [args.name]);
                fs.symlinkSync(await locationOf("t"), `${args.folder}/t.lance`);
                await (await (await lancedb.connect(args.folder)).openTable("t")).add(numbered(1, 2));
                assert.equal(await served.countRows(), 2);
                assert.equal((await managed.add(numbered(2, 3))).version, 3);
                assert.deepEqual(await ids(served.query()), [0, 1, 2]);""", Map.of("folder", folder));
    }

    @Test
    void aRegisteredTableThatIsMadeAnewInStorageTakesWrites() {
        remote.run("""
                const local = await lancedb.connect(args.folder);
                await (await local.createTable("t", numbered(0, 1))).add(numbered(1, 2));
                await post("table/t/register", { location: `${args.folder}/t.lance` });
                await local.dropTable("t");
                await local.createTable("t", numbered(5, 6));
                const served = await db.openTable("t");
                assert.equal((await served.add(numbered(6, 7))).version, 2);
                assert.deepEqual(await ids(served.query()), [5, 6]);""", Map.of("folder", remote.server().warehouse().resolve(remote.database())));
    }

    @Test
    void aManifestFromOutsideTheTableIsRefused() {
        remote.run("""
                await db.createTable("t", numbered(0, 1));
                await (await db.createTable("other", numbered(5, 6))).add(numbered(6, 7));
                const [ours, theirs] = [await locationOf("t"), await locationOf("other")];
                const second = "_versions/18446744073709551613.manifest";
                fs.writeFileSync(`${ours}/${second}-1`, "not a manifest at all");
                for (const path of [`${theirs}/${second}`, `${ours}/_versions/../../${theirs.split("/").at(-1)}/${second}`, `${ours}/${second}-1`, `${ours}/${second}-2`]) {
                  assert.equal((await post("table/t/version/create", { version: 2, manifest_path: path.slice(1) })).status, 400, path);
                }
                assert.equal(await (await db.openTable("t")).version(), 1);""");
    }

    @Test
    void aManifestWhoseVersionIsTakenIsRebasedOnlyIfItAsksAndItsChangeStillApplies() {
        remote.run("""
                const table = await db.createTable("t", numbered(0, 2));
                const folder = await locationOf("t");
                const stage = async (version, change) => {
                  const copy = fs.mkdtempSync(`${folder}-`);
                  fs.cpSync(folder, `${copy}/t.lance`, { recursive: true });
                  await change(await (await lancedb.connect(copy)).openTable("t"));
                  const name = `_versions/${2n ** 64n - 1n - BigInt(version)}.manifest`;
                  fs.renameSync(`${copy}/t.lance/${name}`, `${copy}/t.lance/${name}-1`);
                  fs.cpSync(`${copy}/t.lance`, folder, { recursive: true, force: false });
                  fs.rmSync(copy, { recursive: true });
                  return { version, manifest_path: `${folder}/${name}-1`.slice(1) };
                };
                const create = (body) => post("table/t/version/create", body);

                const append = await stage(2, (copy) => copy.add(numbered(2, 3)));
                await table.add(numbered(3, 4));
                assert.equal((await create(append)).status, 409);
                const copies = await Promise.all([1, 2, 3].map(() => create({ ...append, rebase: true })));
                copies.push(await create({ ...append, rebase: true }));
                assert.deepEqual(copies.map((reply) => reply.status), [200, 200, 200, 200]);
                assert.deepEqual([await table.version(), await table.countRows(), await table.countRows("id = 2")], [3, 4, 1]);

                const update = await stage(4, (copy) => copy.update({ where: "id = 0", values: { id: 9 } }));
                await table.delete("id = 0");
                assert.equal((await create({ ...update, rebase: true })).status, 409);
                assert.deepEqual([await table.version(), await table.countRows()], [4, 3]);

                const won = await stage(5, (copy) => copy.add(numbered(4, 5)));
                const bytes = fs.readFileSync(`/${won.manifest_path}`);
                assert.equal((await create(won)).status, 200);
                fs.writeFileSync(`/${won.manifest_path}`, bytes);
                assert.equal((await create({ ...won, rebase: true })).status, 200);
                assert.deepEqual([await table.version(), await table.countRows()], [5, 4]);""");
    }

    @Test
    void anExistingDatasetIsRegisteredWithItsHistoryAndSurvivesADrop() {
        remote.run("""
                const table = await (await lancedb.connect(args.folder)).createTable("old", numbered(0, 1));
                await table.add(numbered(1, 2));
                await (await table.tags()).create("first", 1);
                const location = `${args.folder}/old.lance`;
                assert.equal((await post("table/t/register", { location })).status, 200);
                assert.match(await (await post("table/again/register", { location })).text(), /overlaps/);
                assert.match(await (await post("table/none/register", { location: `${args.folder}/none` })).text(), /no Lance table/);
                const served = await db.openTable("t");
                await served.add(numbered(2, 3));
                await served.checkout("first");
                assert.deepEqual(await ids(served.query()), [0]);
                await db.dropTable("t");
                await table.checkoutLatest();
                assert.deepEqual(await ids(table.query()), [0, 1, 2]);""", Map.of("folder", remote.server().warehouse().resolve(remote.database())));
    }
}
