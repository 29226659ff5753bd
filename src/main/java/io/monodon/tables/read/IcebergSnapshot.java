package io.monodon.tables.read;

import io.monodon.arrow.BatchStream;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.derive.source.IcebergVersion;
import io.monodon.derive.source.SourceVersion;
import io.monodon.iceberg.FromIceberg;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/// One snapshot of an Iceberg table.
public final class IcebergSnapshot implements TableSnapshot {
    private static final List<Types.NestedField> SYSTEM = List.of(
            MetadataColumns.ROW_ID,
            MetadataColumns.LAST_UPDATED_SEQUENCE_NUMBER,
            MetadataColumns.FILE_PATH,
            MetadataColumns.ROW_POSITION);

    private final IcebergVersion version;

    IcebergSnapshot(IcebergVersion version) {
        this.version = version;
    }

    @Override
    public SourceVersion source() {
        return version;
    }

    /// The columns in Iceberg's own types.
    public List<Types.NestedField> columns() {
        return version.columns();
    }

    /// @param columns top-level ones, or the [#systemColumns]
    @Override
    public BatchStream scan(@Nullable List<String> columns, @Nullable String filter, long limit, Execution execution) {
        Expr test = filter == null ? null : Sql.filter(filter, version.schema());
        List<Types.NestedField> shown =
                columns == null ? columns() : columns.stream().map(this::field).toList();
        return new FileScan(version, shown, test, test, limit, execution);
    }

    @Override
    public BatchStream scanLoosely(List<String> columns, @Nullable String filter, Execution execution) {
        Expr test = filter == null ? null : Sql.filter(filter, version.schema());
        return new FileScan(version, columns.stream().map(this::field).toList(), test, null, Long.MAX_VALUE, execution);
    }

    @Override
    public Schema schema() {
        return version.schema();
    }

    @Override
    public List<Field> systemColumns() {
        return FromIceberg.schema(SYSTEM).getFields();
    }

    @Override
    public long estimatedRows() {
        return version.writtenRows();
    }

    @Override
    public String explain(@Nullable String filter, Execution execution) {
        try (CloseableIterable<FileScanTask> files =
                version.files(filter == null ? null : Sql.filter(filter, schema()))) {
            return "Scan: snapshot=%d, files=%d%s"
                    .formatted(
                            version(),
                            StreamSupport.stream(files.spliterator(), false).count(),
                            filter == null ? "" : ", filter=" + filter);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Types.NestedField field(String name) {
        return Stream.concat(columns().stream(), SYSTEM.stream())
                .filter(field -> field.name().equals(name))
                .findFirst()
                .orElseThrow(() -> ErrorCode.COLUMN_NOT_FOUND.error("The table has no column '" + name + "'"));
    }
}
