package io.monodon.lance.dataset.edit;

import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.table.ComputedColumn;
import io.monodon.lance.table.Snapshot;
import java.util.List;
import java.util.Optional;

/// Drops columns or members of structs from the schema. A struct goes with its last member. The values stay in the
/// data files until compaction and cleanup.
public final class DropColumns {
    private DropColumns() {}

    public static Snapshot run(Dataset dataset, List<String> paths, Execution execution) {
        return dataset.change(execution.cancellation(), read -> {
            List<LanceField> columns = read.schema().fields();
            for (String path : paths) {
                columns = ColumnFiles.edit(columns, ColumnFiles.resolve(read, path), _ -> Optional.empty());
            }
            if (columns.isEmpty()) {
                throw ErrorCode.INVALID_INPUT.error("A table's last column cannot be dropped");
            }
            ComputedColumn.checkKept(read.schema(), columns);
            return Optional.of(ColumnFiles.project(columns));
        });
    }
}
