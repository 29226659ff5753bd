package io.monodon.spark;

import org.apache.spark.sql.connector.catalog.StagedTable;

/// A table that has just been made for a query's rows.
final class NewTable extends LanceTable implements StagedTable {
    private final Runnable drop;

    NewTable(RemoteTable.Description description, Runnable drop) {
        super(description);
        this.drop = drop;
    }

    @Override
    public void commitStagedChanges() {}

    @Override
    public void abortStagedChanges() {
        drop.run();
    }
}
