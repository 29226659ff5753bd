package io.monodon.spark;

import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.base.Execution;
import io.monodon.lance.dataset.ComputedValues;
import io.monodon.lance.file.page.FileVersion;
import io.monodon.lance.proto.TransactionProto.Overwrite;
import io.monodon.lance.schema.Conform;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.table.FragmentWriter;
import io.monodon.lance.table.TableFiles;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.write.DataWriter;
import org.apache.spark.sql.connector.write.DataWriterFactory;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.types.StructType;

/// Writes one task's rows as new fragments, checked and cast as the server does an upload.
final class TaskWriter implements DataWriter<InternalRow> {
    /// @param layout holds the table's schema
    record Factory(TableFolder table, Overwrite layout, FileVersion version, StructType columns)
            implements DataWriterFactory {
        @Override
        public DataWriter<InternalRow> createWriter(int partition, long task) {
            return new TaskWriter(this);
        }
    }

    private final LanceSchema schema;
    private final Execution execution;
    private final RowBuffer buffer;
    private final FragmentWriter writer;

    private TaskWriter(Factory plan) {
        schema = LanceSchema.fromStored(
                plan.layout().getFieldsList(), plan.layout().getSchemaMetadataMap());
        TableFiles files = plan.table().open().files();
        var sent = new Schema(ArrowTypes.of(plan.columns()));
        execution = LocalEngine.newExecution();
        buffer = new RowBuffer(sent, execution.allocator());
        writer = new FragmentWriter(files, schema, plan.version(), execution.allocator());
    }

    @Override
    public void write(InternalRow row) {
        buffer.add(row);
        if (buffer.isFull()) {
            flush();
        }
    }

    private void flush() {
        try (BatchStream rows = buffer.take()) {
            Batches.forEach(
                    Conform.to(schema, ComputedValues.refuse(schema, rows), execution.allocator()),
                    batch -> writer.write(batch, null));
        }
    }

    @Override
    public WriterCommitMessage commit() {
        flush();
        return new TaskOutput(writer.finish());
    }

    /// Closing deletes the files that were not handed over.
    @Override
    public void abort() {}

    @Override
    public void close() {
        try (execution;
                buffer) {
            writer.close();
        }
    }
}
