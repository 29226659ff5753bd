package io.monodon.lance.dataset.edit;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.base.Execution;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Overwrites;
import io.monodon.lance.dataset.StagedRows;
import io.monodon.lance.dataset.compaction.MergedRows;
import io.monodon.lance.table.Snapshot;
import io.monodon.lance.table.TableOptions;
import io.monodon.storage.ObjectStore;
import java.util.List;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// Tables that no reader sees, in which long work saves its rows until it can commit them as a whole. They lie in the
/// folder of the table that they are for, where cleanup takes one that was abandoned for an orphan.
public final class Staging {
    private static final String FOLDER = "_staging";

    private Staging() {}

    /// The staging table of a name, or for null the table itself.
    public static Dataset open(Dataset table, @Nullable String name) {
        return name == null ? table : table.within(FOLDER + "/" + name);
    }

    /// Makes an empty one, unless earlier work has left it.
    public static void ensure(Dataset table, String name, Schema schema, Execution execution) {
        Dataset staged = open(table, name);
        if (staged.commits().latest(Long.MAX_VALUE).isEmpty()) {
            Overwrites.create(staged, Batches.stream(schema, List.of()), TableOptions.DEFAULT, execution);
        }
    }

    /// Copies the rows of one into files of the table, for the caller to commit.
    public static StagedRows copy(Dataset table, String name, Execution execution) {
        Snapshot staged = open(table, name).latest(Long.MAX_VALUE);
        try (BatchStream rows = MergedRows.all(staged, execution.allocator())) {
            return Overwrites.stage(table, rows, execution);
        }
    }

    public static void delete(Dataset table, String name) {
        deleteFolder(table, FOLDER + "/" + name);
    }

    public static void deleteAll(Dataset table) {
        deleteFolder(table, FOLDER);
    }

    private static void deleteFolder(Dataset table, String folder) {
        ObjectStore root = table.files().root();
        root.deleteFolder(folder);
        table.files().cache().forget(root.child(folder).location());
    }
}
