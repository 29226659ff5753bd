package io.monodon.tables.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.derive.source.IcebergVersion;
import io.monodon.derive.source.SourceVersion;
import io.monodon.iceberg.FromIceberg;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.rules.Restriction;
import io.monodon.lance.expr.rules.Terms;
import io.monodon.tables.iceberg.IcebergRules;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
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
    private final @Nullable Restriction restriction;

    IcebergSnapshot(IcebergVersion version, @Nullable Restriction restriction) {
        this.version = version;
        this.restriction = restriction;
    }

    @Override
    public SourceVersion source() {
        TableReads.checkWhole(restriction);
        return version;
    }

    RuledVersion stored() {
        return new RuledVersion(version, restriction);
    }

    @Override
    public long version() {
        return version.version();
    }

    @Override
    public boolean isMasked(String column) {
        return restriction != null && restriction.isMasked(column);
    }

    /// The columns in Iceberg's own types.
    public List<Types.NestedField> columns() {
        return IcebergRules.shown(version.columns(), restriction);
    }

    /// @param columns top-level ones, or the [#systemColumns]
    @Override
    public BatchStream scan(@Nullable List<String> columns, @Nullable String filter, long limit, Execution execution) {
        Expr test = filter == null ? null : Sql.filter(filter, schema());
        List<Types.NestedField> shown =
                columns == null ? columns() : columns.stream().map(this::field).toList();
        return restriction == null
                ? new FileScan(version, shown, test, test, limit, execution)
                : scanUnder(restriction, shown, test, limit, execution);
    }

    private BatchStream scanUnder(
            Restriction rules, List<Types.NestedField> shown, @Nullable Expr test, long limit, Execution execution) {
        Set<String> inputs = RestrictedRows.inputs(rules, shown.stream().map(Types.NestedField::name), test);
        List<Types.NestedField> read = Stream.concat(version.columns().stream(), SYSTEM.stream())
                .filter(column -> inputs.contains(column.name()))
                .toList();
        Terms terms = Terms.of(test);
        Expr pruning = Terms.join(
                true,
                Stream.concat(
                                Terms.each(rules.filter()),
                                Terms.each(terms.safe())
                                        .filter(term -> Expr.columnNames(term).allMatch(rules::isClear)))
                        .toList());
        BatchStream rows = new RestrictedRows(
                new FileScan(version, read, pruning, null, Long.MAX_VALUE, execution),
                rules,
                FromIceberg.schema(shown),
                terms,
                limit,
                execution);
        int file = shown.indexOf(MetadataColumns.FILE_PATH);
        return file < 0 ? rows : Batches.map(rows, rows.schema(), batch -> withFileNames(batch, file, execution));
    }

    /// A batch is from one file.
    private static Batch withFileNames(Batch rows, int file, Execution execution) {
        byte[] name =
                IcebergRules.disguised(new Slots(rows.column(file)).text(0)).getBytes(UTF_8);
        return Batches.build(
                rows.columns().size(),
                rows.rowCount(),
                i -> i == file
                        ? Vectors.bytes(
                                rows.column(i).getField(),
                                Collections.nCopies(rows.rowCount(), name),
                                execution.allocator())
                        : Vectors.share(rows.column(i), rows.column(i).getField(), execution.allocator()));
    }

    @Override
    public BatchStream scanLoosely(List<String> columns, @Nullable String filter, Execution execution) {
        if (restriction != null) {
            return scan(columns, filter, Long.MAX_VALUE, execution);
        }
        Expr test = filter == null ? null : Sql.filter(filter, schema());
        return new FileScan(version, columns.stream().map(this::field).toList(), test, null, Long.MAX_VALUE, execution);
    }

    @Override
    public Schema schema() {
        return FromIceberg.schema(columns());
    }

    @Override
    public List<Field> systemColumns() {
        return FromIceberg.schema(SYSTEM).getFields();
    }

    @Override
    public long estimatedRows() {
        return restriction == null ? version.writtenRows() : GUESSED_ROWS;
    }

    @Override
    public String explain(@Nullable String filter, Execution execution) {
        if (restriction != null) {
            return NO_PLAN;
        }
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
