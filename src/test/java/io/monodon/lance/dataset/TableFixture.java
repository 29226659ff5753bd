package io.monodon.lance.dataset;

import com.fasterxml.jackson.databind.JsonNode;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableOptions;
import io.monodon.lance.table.commit.VersionLog;
import io.monodon.storage.ObjectStore;
import io.monodon.storage.local.LocalStore;
import io.monodon.testing.Ids;
import io.monodon.testing.Memory;
import io.monodon.testing.Sdk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/// A table named `t` in a temporary folder, which upstream can open too.
public abstract class TableFixture {
    @RegisterExtension
    protected final Memory memory = new Memory();

    @TempDir
    protected Path folder;

    private final List<Engine> engines = new ArrayList<>();

    /// The table as another process would see it: with a cache and a write queue of its own.
    protected Dataset open() {
        return open(new LocalStore(folder.resolve("t.lance")));
    }

    protected Dataset open(ObjectStore store) {
        engines.add(new Engine(64 << 20));
        return engines.getLast().open(store, location -> new LocalStore(Path.of(location)), VersionLog.DIRECT);
    }

    protected Dataset create(long from, long to, boolean stableRowIds) {
        Dataset dataset = open();
        Ids.create(dataset, from, to, new TableOptions(FileVersion.V2_2, stableRowIds), memory.execution());
        return dataset;
    }

    protected Snapshot append(Dataset dataset, long from, long to) {
        return Ids.append(dataset, from, to, memory.execution());
    }

    protected List<Long> ids(Snapshot snapshot) {
        return Ids.read(snapshot, "id", memory.execution());
    }

    /// Runs a snippet with the table open in upstream Lance as `table`, and `ids(query)` to read a result's ids.
    protected JsonNode upstream(String code) {
        return Sdk.run("""
                const db = await lancedb.connect(args.folder, { readConsistencyInterval: 0 });
                const table = await db.openTable("t");
                const ids = async (query) => (await query.toArray()).map((row) => row.id);
                """ + code, Map.of("folder", folder));
    }

    @AfterEach
    protected void closeEngines() {
        engines.forEach(Engine::close);
    }
}
