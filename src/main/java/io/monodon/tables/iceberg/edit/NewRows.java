package io.monodon.tables.iceberg.edit;

import io.monodon.tables.iceberg.IcebergTable;
import io.monodon.tables.iceberg.RowWriter;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.jspecify.annotations.Nullable;

/// Writes rows to the partitions that their values put them in. Each open partition holds a row group on the heap, so
/// the files are closed when those grow too many or too large. Rows that come partition by partition make the fewest.
final class NewRows implements AutoCloseable {
    private static final int MOST_PARTITIONS = 256;
    private static final long MOST_BYTES = Runtime.getRuntime().maxMemory() / 8;

    private final IcebergTable table;
    private final Schema columns;
    private final Consumer<DataFile> written;
    private @Nullable RowWriter writer;

    NewRows(IcebergTable table, Schema columns, Consumer<DataFile> written) {
        this.table = table;
        this.columns = columns;
        this.written = written;
    }

    void write(Record row) {
        if (writer == null) {
            writer = new RowWriter(table, columns);
        }
        writer.write(row);
        if (writer.isCrowded(MOST_PARTITIONS, MOST_BYTES)) {
            finish();
        }
    }

    void finish() {
        if (writer != null) {
            writer.finish().forEach(written);
            writer = null;
        }
    }

    @Override
    public void close() {
        if (writer != null) {
            writer.close();
        }
    }
}
