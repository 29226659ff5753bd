package io.monodon.tables.read;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Vectors;
import io.monodon.base.Execution;
import io.monodon.base.MonodonException;
import io.monodon.derive.source.IcebergVersion;
import io.monodon.iceberg.BatchReader;
import io.monodon.iceberg.FromIceberg;
import io.monodon.lance.expr.eval.Expr;
import io.monodon.lance.expr.eval.Input;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.io.CloseableIterator;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/// The rows of an Iceberg snapshot that a filter keeps, one data file after another.
final class FileScan implements BatchStream {
    private final IcebergVersion version;
    private final Schema schema;
    private final List<Types.NestedField> read;
    private final @Nullable Expr pruning;
    private final @Nullable Expr filter;
    private final Execution execution;
    private @Nullable CloseableIterator<FileScanTask> files;
    private @Nullable BatchStream file;
    private long left;

    /// @param pruning rules files out
    /// @param filter rules rows out
    FileScan(
            IcebergVersion version,
            List<Types.NestedField> shown,
            @Nullable Expr pruning,
            @Nullable Expr filter,
            long limit,
            Execution execution) {
        this.version = version;
        this.pruning = pruning;
        this.filter = filter;
        this.execution = execution;
        Set<String> tested = Expr.columnNames(filter).collect(Collectors.toSet());
        read = Stream.concat(
                        shown.stream(), version.columns().stream().filter(column -> tested.contains(column.name())))
                .distinct()
                .toList();
        schema = FromIceberg.schema(shown);
        left = limit;
    }

    @Override
    public Schema schema() {
        return schema;
    }

    @Override
    public @Nullable Batch next() {
        while (left > 0 && (file != null || (file = nextFile()) != null)) {
            try (Batch batch = file.next()) {
                if (batch == null) {
                    file.close();
                    file = null;
                    continue;
                }
                Batch kept = keep(batch);
                if (kept != null) {
                    left -= kept.rowCount();
                    return kept;
                }
            }
        }
        return null;
    }

    private @Nullable BatchStream nextFile() {
        try {
            files = files == null ? version.files(pruning).iterator() : files;
            if (!files.hasNext()) {
                return null;
            }
            FileScanTask task = files.next();
            BatchReader reader = version.reader(execution);
            return reader.read(task, read, reader.live(task));
        } catch (RuntimeException e) {
            throw MonodonException.unwrap(e);
        }
    }

    private @Nullable Batch keep(Batch batch) {
        if (filter == null && batch.rowCount() <= left) {
            return Batches.build(
                    schema.getFields().size(),
                    batch.rowCount(),
                    i -> Vectors.share(batch.column(i), batch.column(i).getField(), execution.allocator()));
        }
        IntStream matches = filter == null
                ? IntStream.range(0, batch.rowCount())
                : new Input(batch.rowCount(), batch::column, execution.cancellation()).matches(filter).stream();
        int[] rows = matches.limit(left).toArray();
        return rows.length == 0
                ? null
                : Batches.build(schema.getFields().size(), rows.length, i -> {
                    FieldVector column = batch.column(schema.getFields().get(i).getName());
                    return rows.length == batch.rowCount()
                            ? Vectors.share(column, column.getField(), execution.allocator())
                            : Vectors.take(column, rows, execution.allocator());
                });
    }

    @Override
    public void close() {
        try (var _ = files;
                var _ = file) {
            file = null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
