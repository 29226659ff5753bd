package io.monodon.tables.iceberg.edit;

import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.iceberg.RowReader;
import io.monodon.tables.iceberg.IcebergTable;
import io.monodon.tables.iceberg.RowWriter;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.TypeUtil;

/// Reads the live rows of a table's data files with all that a copy of them must hold.
public final class FileCopy {
    private final IcebergTable table;
    private final Schema columns;
    private final RowReader reader;

    public FileCopy(IcebergTable table, Cancellation cancellation) {
        this.table = table;
        columns = table.storedColumns();
        reader = new RowReader(
                table.table(),
                table.folderLocations(),
                TypeUtil.join(columns, new Schema(MetadataColumns.ROW_POSITION)),
                cancellation);
    }

    /// Passes on a row with its position in its file, and the writer of the copy.
    public interface Sink {
        void accept(Record row, long position, RowWriter copy);
    }

    /// The files that `sink` writes in place of one.
    public List<DataFile> run(FileScanTask task, Sink sink) {
        if (!reader.canRead(task)) {
            throw ErrorCode.UNSUPPORTED.error(
                    table.table().name() + " has files that are encrypted, or lie outside its folders");
        }
        int position = columns.columns().size();
        try (var writer = new RowWriter(table, columns)) {
            reader.read(task, row -> sink.accept(row, row.get(position, Long.class), writer));
            return writer.finish();
        }
    }
}
