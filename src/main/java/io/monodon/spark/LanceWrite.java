package io.monodon.spark;

import io.monodon.base.Cancellation;
import io.monodon.lance.dataset.Appends;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.Overwrites;
import io.monodon.lance.dataset.StagedRows;
import io.monodon.lance.proto.TableProto.Fragment;
import io.monodon.lance.table.FragmentWriter;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.write.BatchWrite;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.PhysicalWriteInfo;
import org.apache.spark.sql.connector.write.SupportsTruncate;
import org.apache.spark.sql.connector.write.Write;
import org.apache.spark.sql.connector.write.WriteBuilder;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.StructType;

/// An append or overwrite: tasks write fragments, and the driver commits them all as one version.
final class LanceWrite implements Write, BatchWrite {
    /// @param none no rows, but the schema and file version to write in
    /// @param columns the schema of Spark's rows
    record Builder(RemoteTable table, StagedRows none, StructType columns, boolean overwrite)
            implements SupportsTruncate {
        @Override
        public WriteBuilder truncate() {
            return new Builder(table, none, columns, true);
        }

        @Override
        public Write build() {
            return new LanceWrite(this);
        }
    }

    private final Builder plan;
    private boolean committing;

    private LanceWrite(Builder plan) {
        this.plan = plan;
    }

    @Override
    public BatchWrite toBatch() {
        return this;
    }

    @Override
    public DataWriterFactory createBatchWriterFactory(PhysicalWriteInfo info) {
        return new TaskWriter.Factory(
                plan.table().folder(), plan.none().asOverwrite(), plan.none().fileVersion(), plan.columns());
    }

    /// Each attempt writes files of its own, and only those of one are named in the commit.
    @Override
    public boolean useCommitCoordinator() {
        return false;
    }

    @Override
    public void commit(WriterCommitMessage[] messages) {
        var rows = new StagedRows(plan.none().schema(), plan.none().fileVersion(), fragmentsIn(messages));
        Dataset dataset = plan.table().open();
        committing = true;
        if (plan.overwrite()) {
            Overwrites.commit(dataset, rows, Cancellation.withoutDeadline());
        } else if (rows.rowCount() > 0) {
            Appends.commit(dataset, rows);
        }
    }

    /// A commit that fails deletes the files itself, if it may.
    @Override
    public void abort(WriterCommitMessage[] messages) {
        if (!committing) {
            FragmentWriter.discard(plan.table().open().files(), fragmentsIn(messages));
        }
    }

    /// A task that has not finished leaves a null.
    private static List<Fragment> fragmentsIn(WriterCommitMessage[] messages) {
        return Stream.of(messages)
                .flatMap(message -> message instanceof TaskOutput output ? output.fragments().stream() : Stream.empty())
                .toList();
    }
}
