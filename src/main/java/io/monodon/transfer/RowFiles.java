package io.monodon.transfer;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.ipc.Ipc;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.schema.Conform;
import io.monodon.storage.local.LocalStore;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/// Several files of rows as one stream. They are kept in a temporary folder until this is closed, since Parquet is read
/// from its end and JSON twice.
final class RowFiles implements AutoCloseable {
    private static final int MOST_FILES = 100_000;

    private final VectorColumns vectors;
    private final Execution execution;
    private final Path folder = Files.createTempDirectory("monodon-import");
    private final Map<Upload, FileFormat> files = new LinkedHashMap<>();
    private @Nullable BatchStream open;

    RowFiles(VectorColumns vectors, Execution execution) throws IOException {
        this.vectors = vectors;
        this.execution = execution;
    }

    /// @param known the columns of the table that the rows join; null to take those of the first file, or of all JSON
    BatchStream read(Archive archive, @Nullable FileFormat format, @Nullable Schema known) throws IOException {
        receive(archive, format);
        Schema schema = known == null ? Partitions.addTo(infer(), files.keySet()) : known;
        vectors.checkFound(schema);
        Iterator<Upload> waiting = files.keySet().iterator();
        return Batches.stream(schema, () -> next(waiting, schema), this::closeOpen);
    }

    private void receive(Archive archive, @Nullable FileFormat format) throws IOException {
        for (String next = archive.next(); next != null; next = archive.next()) {
            String name = next;
            if (files.size() == MOST_FILES) {
                throw ErrorCode.LIMIT_EXCEEDED.error("An import takes at most " + MOST_FILES + " files of rows");
            }
            var file = new Upload(name, folder.resolve(Integer.toString(files.size())));
            files.put(
                    file,
                    Optional.ofNullable(format)
                            .or(() -> FileFormat.ofInput(name))
                            .orElseThrow(
                                    () -> ErrorCode.INVALID_INPUT.error(
                                            name
                                                    + " does not end in .parquet, .arrow or .jsonl; give its format, or the format 'files' to store it as a blob")));
            Files.copy(archive.content(), file.path());
        }
        if (files.isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error("The upload holds no file");
        }
    }

    private Schema infer() {
        Upload first = files.keySet().iterator().next();
        if (files.get(first) == FileFormat.JSONL) {
            return JsonInput.infer(
                    files.keySet().stream()
                            .filter(file -> files.get(file) == FileFormat.JSONL)
                            .toList(),
                    vectors,
                    execution.cancellation());
        }
        try (BatchStream rows = typed(first)) {
            return first.reading(() -> "", () -> vectors.find(rows));
        }
    }

    private @Nullable Batch next(Iterator<Upload> waiting, Schema schema) {
        Batch batch = open == null ? null : open.next();
        while (batch == null && waiting.hasNext()) {
            closeOpen();
            Upload file = waiting.next();
            open = files.get(file) == FileFormat.JSONL
                    ? JsonInput.read(file, schema, execution)
                    : conformed(file, schema);
            batch = open.next();
        }
        return batch;
    }

    private BatchStream conformed(Upload file, Schema schema) {
        BatchStream own = file.reading(
                () -> "",
                () -> Partitions.fill(
                        file, VectorColumns.checkLengths(file, typed(file), schema), schema, execution.allocator()));
        BatchStream rows = own.schema().equals(schema)
                ? own
                : file.reading(() -> "", () -> Conform.to(schema, own, execution.allocator()));
        var done = new LongAdder();
        return Batches.stream(
                schema,
                () -> {
                    Batch batch = file.<@Nullable Batch>reading(() -> ", after row " + done, rows::next);
                    done.add(batch == null ? 0 : batch.rowCount());
                    return batch;
                },
                rows::close);
    }

    private BatchStream typed(Upload file) {
        if (files.get(file) == FileFormat.PARQUET) {
            return ParquetInput.read(file, execution);
        }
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

    private void closeOpen() {
        if (open != null) {
            open.close();
            open = null;
        }
    }

    @Override
    public void close() {
        new LocalStore(folder).deleteFolder("");
    }
}
