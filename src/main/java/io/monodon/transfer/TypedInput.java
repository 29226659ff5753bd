package io.monodon.transfer;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.base.Execution;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/// Parquet and Arrow files, which state their types.
record TypedInput(FileFormat format, ColumnNaming naming, VectorColumns vectors, Execution execution)
        implements RowInput {
    @Override
    public void describe(
            List<Upload> files, Function<String, Optional<Field>> given, BiConsumer<Upload, Schema> found) {
        Schema settled = null;
        for (Upload file : files) {
            execution.cancellation().check();
            try (BatchStream rows = open(file)) {
                if (!rows.schema().equals(settled)) {
                    Schema columns = file.reading(() -> "", () -> vectors.find(rows));
                    found.accept(file, columns);
                    settled = vectors.areFound(columns) ? rows.schema() : null;
                }
            }
        }
    }

    @Override
    public BatchStream read(Upload file, Schema table) {
        var done = new LongAdder();
        BatchStream rows = VectorColumns.checkLengths(file, open(file), table, execution.allocator());
        return Batches.stream(
                rows.schema(),
                () -> {
                    Batch batch = file.<@Nullable Batch>reading(() -> ", after row " + done, rows::next);
                    done.add(batch == null ? 0 : batch.rowCount());
                    return batch;
                },
                rows::close);
    }

    private BatchStream open(Upload file) {
        BatchStream rows = format == FileFormat.PARQUET ? ParquetInput.read(file, execution) : arrow(file);
        try {
            return file.reading(() -> "", () -> naming.apply(rows, execution.allocator()));
        } catch (RuntimeException e) {
            rows.close();
            throw e;
        }
    }

    private BatchStream arrow(Upload file) {
        return file.reading(() -> "", () -> {
            InputStream bytes = Files.newInputStream(file.path());
            try {
                BatchStream rows = Ipc.read(bytes, execution.allocator());
                return Batches.stream(rows.schema(), rows::next, () -> {
                    rows.close();
                    IOUtils.closeQuietly(bytes);
                });
            } catch (RuntimeException e) {
                bytes.close();
                throw e;
            }
        });
    }
}
