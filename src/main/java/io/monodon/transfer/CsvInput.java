package io.monodon.transfer;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.monodon.arrow.BatchStream;
import io.monodon.base.ErrorCode;
import io.monodon.base.Execution;
import io.monodon.lance.expr.RowBatches;
import io.monodon.transfer.csv.CsvFile;
import io.monodon.transfer.csv.CsvTable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// CSV and TSV files, whose types come from all their rows together.
final class CsvInput implements RowInput {
    private final ImportOptions options;
    private final ColumnNaming naming;
    private final Execution execution;
    private final CsvTable table;

    /// For each column that could hold vectors, their shape; empty once one of its values was no list of numbers.
    private final Map<String, Optional<JsonShape>> lists = new HashMap<>();

    private final Map<Upload, FileFormat> formats;

    CsvInput(
            Map<Upload, FileFormat> formats,
            ImportOptions options,
            ColumnNaming naming,
            ImportReport report,
            Execution execution) {
        this.formats = formats;
        this.options = options;
        this.naming = naming;
        this.execution = execution;
        table = new CsvTable(options.csv(), report::note);
    }

    @Override
    public boolean needsFirstPass() {
        return true;
    }

    @Override
    public void describe(
            List<Upload> files, Function<String, Optional<Field>> given, BiConsumer<Upload, Schema> found) {
        for (Upload upload : files) {
            try (CsvFile file = open(upload)) {
                var _ = upload.reading(() -> ", line " + file.line(), () -> {
                    table.learn(upload.name(), file, naming.of(file.names()), this::listsOf, execution.cancellation());
                    return file;
                });
            }
        }
        found.accept(
                files.getFirst(),
                new Schema(table.columns(name -> given.apply(name).or(() -> vectorsOf(name)))));
    }

    private @Nullable Consumer<JsonNode> listsOf(String column) {
        if (!options.vectors().includes(column)) {
            return null;
        }
        return value -> {
            Optional<JsonShape> shape = lists.computeIfAbsent(column, _ -> Optional.of(new JsonShape()))
                    .filter(_ -> value.isArray() && value.valueStream().allMatch(JsonNode::isNumber));
            shape.ifPresent(
                    seen -> seen.add(JsonNodeFactory.instance.objectNode().set(column, value)));
            lists.put(column, shape);
        };
    }

    private Optional<Field> vectorsOf(String column) {
        return lists.getOrDefault(column, Optional.empty())
                .map(shape -> shape.columns(options.vectors()).getFirst())
                .filter(field -> field.getType() instanceof ArrowType.FixedSizeList);
    }

    @Override
    public BatchStream read(Upload upload, Schema columns) {
        CsvFile file = open(upload);
        try {
            List<@Nullable String> names = naming.of(file.names());
            Map<String, Field> known =
                    columns.getFields().stream().collect(Collectors.toMap(Field::getName, field -> field));
            List<Field> wanted = names.stream()
                    .filter(name -> name != null && table.has(name))
                    .map(name -> Optional.ofNullable(known.get(name))
                            .orElseThrow(() -> ErrorCode.INVALID_INPUT.error(
                                    upload.name() + ": The table has no column '" + name + "'")))
                    .toList();
            Supplier<@Nullable List<?>> rows = table.rows(upload.name(), file, names, wanted);
            Supplier<String> place = () -> ", line " + file.line();
            return RowBatches.of(
                    new Schema(wanted),
                    () -> upload.<@Nullable List<?>>reading(place, rows::get),
                    file::close,
                    execution);
        } catch (RuntimeException e) {
            file.close();
            throw e;
        }
    }

    private CsvFile open(Upload upload) {
        return upload.reading(
                () -> "", () -> new CsvFile(upload.open(), formats.get(upload) == FileFormat.TSV, options.csv()));
    }
}
