package io.monodon.spark;

import io.monodon.arrow.Batches;
import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.dataset.Overwrites;
import io.monodon.lance.dataset.StagedRows;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.SupportsWrite;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.write.LogicalWriteInfo;
import org.apache.spark.sql.connector.write.WriteBuilder;

/// New columns and rows for a table, which come as one more version of it.
final class Replacement implements StagedTable, SupportsWrite {
    private final RemoteTable table;
    private final StagedRows none;
    private boolean hasQuery;

    Replacement(RemoteTable.Description existing, TableDefinition definition) {
        table = existing.table();
        if (!existing.properties()
                .entrySet()
                .containsAll(definition.properties().entrySet())) {
            throw ErrorCode.UNSUPPORTED.error("Replacing a Lance table cannot change its properties");
        }
        try (Execution execution = LocalEngine.newExecution()) {
            none = Overwrites.stage(table.open(), Batches.stream(definition.schema(), List.of()), execution);
        }
    }

    @Override
    public String name() {
        return table.toString();
    }

    @Override
    public Column[] columns() {
        return SparkTypes.columns(none.schema().toArrow());
    }

    @Override
    public Set<TableCapability> capabilities() {
        return Set.of(TableCapability.BATCH_WRITE, TableCapability.TRUNCATE);
    }

    @Override
    public WriteBuilder newWriteBuilder(LogicalWriteInfo info) {
        hasQuery = true;
        return new LanceWrite.Builder(table, none, info.schema(), true);
    }

    @Override
    public void commitStagedChanges() {
        if (!hasQuery) {
            Overwrites.commit(table.open(), none, Cancellation.withoutDeadline());
        }
    }

    @Override
    public void abortStagedChanges() {}
}
