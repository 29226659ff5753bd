package io.monodon.transfer;

import static java.util.Objects.requireNonNull;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Fields;
import io.monodon.arrow.value.Types;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.expr.functions.ColumnNames;
import io.monodon.lance.schema.Conform;
import java.io.IOException;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// The files of an import as one stream of rows.
final class RowFiles implements AutoCloseable {
    private final ImportOptions options;
    private final ImportReport report = new ImportReport();
    private final ColumnNaming naming;
    private final Execution execution;
    private final ReceivedFiles uploads = new ReceivedFiles(report);
    private final Map<Upload, RowInput> inputs = new LinkedHashMap<>();
    private @Nullable ListedFiles listed;
    private @Nullable Schema union;
    private @Nullable BatchStream open;

    RowFiles(ImportOptions options, Execution execution) throws IOException {
        this.options = options;
        this.execution = execution;
        naming = new ColumnNaming(options, report);
    }

    /// It is whole once the rows have been read.
    ImportReport report() {
        return report;
    }

    /// @param known the columns of the table that the rows join; null to take those that hold all the files
    BatchStream read(Archive archive, @Nullable Schema known) throws IOException {
        if (options.format() == FileFormat.FILES) {
            return named(BlobInput.read(archive, execution));
        }
        uploads.receive(archive, options.format());
        if (uploads.ofRows().isEmpty()) {
            return named(BlobInput.read(uploads.whole().values(), known, execution));
        }
        listed = uploads.whole().isEmpty() ? null : new ListedFiles(uploads.whole(), execution.allocator());
        Schema schema = columns(known);
        options.vectors().checkFound(schema);
        Iterator<Upload> waiting = inputs.keySet().iterator();
        return Batches.stream(schema, () -> next(waiting, schema), this::closeOpen);
    }

    private BatchStream named(BatchStream blobs) {
        BatchStream rows = naming.apply(blobs, execution.allocator());
        naming.checkAllSeen();
        return rows;
    }

    private Schema columns(@Nullable Schema known) {
        Function<String, Optional<Field>> given = known == null
                ? options::typeOf
                : name -> known.getFields().stream()
                        .filter(field -> field.getName().equals(name))
                        .findFirst();
        var byFormat = new LinkedHashMap<FileFormat, RowInput>();
        uploads.ofRows()
                .forEach((file, format) -> inputs.put(
                        file,
                        byFormat.computeIfAbsent(format == FileFormat.TSV ? FileFormat.CSV : format, this::inputOf)));
        for (RowInput input : byFormat.values()) {
            if (known == null || input.needsFirstPass()) {
                List<Upload> files = inputs.keySet().stream()
                        .filter(file -> input.equals(inputs.get(file)))
                        .toList();
                input.describe(files, given, (file, found) -> {
                    Schema earlier = union;
                    union = earlier == null
                            ? found
                            : file.reading(() -> "", () -> SchemaUnion.of(earlier, found, given));
                });
            }
        }
        return known == null ? newColumns(requireNonNull(union), byFormat.containsKey(FileFormat.CSV)) : known;
    }

    private RowInput inputOf(FileFormat format) {
        return switch (format) {
            case PARQUET, ARROW, FILES -> new TypedInput(format, naming, options.vectors(), execution);
            case JSONL -> new JsonFiles(naming, options.vectors(), execution);
            case CSV, TSV -> new CsvInput(uploads.ofRows(), options, naming, report, execution);
            case WEBDATASET -> new WebDatasetInput(naming, execution);
        };
    }

    /// @param fromText whether a column without any value is to be text, since its file has no types
    private Schema newColumns(Schema found, boolean fromText) {
        naming.checkAllSeen();
        Schema all = Partitions.addTo(listed == null ? found : ListedFiles.addTo(found), inputs.keySet());
        if (all.getFields().isEmpty()) {
            throw ErrorCode.INVALID_INPUT.error("No column is left to import");
        }
        for (String column : options.types().keySet()) {
            if (!ColumnNames.hasExactly(all.getFields(), column)) {
                throw ErrorCode.INVALID_INPUT.error("There is no column '" + column + "' to give a type");
            }
        }
        return new Schema(
                all.getFields().stream()
                        .map(field -> options.typeOf(field.getName())
                                .orElse(
                                        fromText && field.getType() instanceof ArrowType.Null
                                                ? Fields.named(Types.TEXT, field.getName())
                                                : field))
                        .toList(),
                all.getCustomMetadata());
    }

    private @Nullable Batch next(Iterator<Upload> waiting, Schema schema) {
        Batch batch = open == null ? null : open.next();
        while (batch == null && waiting.hasNext()) {
            closeOpen();
            Upload file = waiting.next();
            BatchStream rows = conformed(file, schema);
            open = listed == null ? rows : listed.fill(file, rows);
            batch = open.next();
        }
        if (batch == null) {
            naming.checkAllSeen();
            Optional.ofNullable(listed).ifPresent(files -> files.unlisted().forEach(report::skip));
        }
        return batch;
    }

    private BatchStream conformed(Upload file, Schema schema) {
        BatchStream own = file.reading(
                () -> "",
                () -> Partitions.fill(
                        file, requireNonNull(inputs.get(file)).read(file, schema), schema, execution.allocator()));
        if (own.schema().equals(schema)) {
            return own;
        }
        BatchStream rows =
                file.reading(() -> "", () -> Conform.to(schema, checkZones(own, schema), execution.allocator()));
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

    /// The conversion would keep each time's number, and so change what it means.
    private BatchStream checkZones(BatchStream rows, Schema table) {
        Map<String, Field> wanted =
                table.getFields().stream().collect(Collectors.toMap(Field::getName, field -> field));
        for (Field field : rows.schema().getFields()) {
            Field column = wanted.get(field.getName());
            if (column != null
                    && SchemaUnion.losesZone(field, column)
                    && !options.types().containsKey(field.getName())) {
                rows.close();
                throw ErrorCode.INVALID_INPUT.error(
                        "'%s' is of type %s, and the table's of type %s; give the option 'type' to take times without a zone as UTC"
                                .formatted(field.getName(), Fields.describe(field), Fields.describe(column)));
            }
        }
        return rows;
    }

    private void closeOpen() {
        if (open != null) {
            open.close();
            open = null;
        }
    }

    @Override
    public void close() {
        uploads.close();
    }
}
