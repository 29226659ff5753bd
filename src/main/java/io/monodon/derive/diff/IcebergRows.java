package io.monodon.derive.diff;

import io.monodon.arrow.BatchStream;
import io.monodon.base.Execution;
import io.monodon.derive.source.FragmentRows;
import io.monodon.derive.source.IcebergVersion;
import io.monodon.derive.source.SourceVersion;
import io.monodon.iceberg.FromIceberg;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.types.Types;
import org.roaringbitmap.RoaringBitmap;

/// The rows of an Iceberg table's data files, in the columns of one snapshot.
///
/// @param parts by their numbers
public record IcebergRows(IcebergVersion version, List<SourceVersion.Part> parts) implements VersionRows {
    private List<Types.NestedField> fields(List<String> columns) {
        Types.StructType own = version.icebergSchema().asStruct();
        return columns.stream()
                .map(name -> Objects.requireNonNullElse(own.field(name), MetadataColumns.ROW_ID))
                .toList();
    }

    @Override
    public Schema schema(List<String> columns) {
        return FromIceberg.schema(fields(columns));
    }

    @Override
    public int step(long part, List<String> columns) {
        DataFile file = task(part).file();
        long rowBytes = Math.max(1, file.fileSizeInBytes() / Math.max(1, file.recordCount()));
        return Math.clamp(FragmentRows.STEP_BYTES / rowBytes, 1, FragmentRows.STEP_ROWS);
    }

    @Override
    public BatchStream read(long part, List<String> columns, RoaringBitmap rows, Execution execution) {
        return version.reader(execution).read(task(part), fields(columns), rows);
    }

    public FileScanTask task(long part) {
        return IcebergVersion.taskOf(parts.get((int) part));
    }
}
