package io.monodon.iceberg;

import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.parquet.ParquetFile;
import io.monodon.storage.Location;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.apache.arrow.memory.OutOfMemoryException;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.DeleteFilter;
import org.apache.iceberg.data.GenericDataUtil;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.DeleteCounter;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.formats.ReadBuilder;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PartitionUtil;
import org.apache.parquet.schema.GroupType;
import org.jspecify.annotations.Nullable;

/// Reads a scan's files as Iceberg's generic records, which hold any value exactly, for upkeep to write them again.
///
/// @param folders the table's own, in normal form
/// @param columns of the table, and any metadata columns such as `_row_id`
public record RowReader(Table table, List<String> folders, Schema columns, Cancellation cancellation) {
    private static final int ROWS_PER_CHECK = 256;

    /// Whether the task's files lie in the table's own folders, and are not encrypted.
    public boolean canRead(FileScanTask task) {
        return Stream.<ContentFile<?>>concat(Stream.of(task.file()), task.deletes().stream())
                .allMatch(file -> file.keyMetadata() == null && Location.anyHolds(folders, file.location()));
    }

    /// Passes on each row of the task that no delete file removes, and returns their number. The scan's filter is not
    /// applied. A record starts with the columns asked for, and may have more.
    public long read(FileScanTask task, Consumer<Record> sink) {
        var deletes = new Deletes(task);
        return reading(task, () -> {
            long count = 0;
            try (CloseableIterable<Record> rows = deletes.filter(open(task, deletes.requiredSchema()))) {
                for (Record row : rows) {
                    if (count++ % ROWS_PER_CHECK == 0) {
                        cancellation.check();
                    }
                    sink.accept(row);
                }
            }
            return count;
        });
    }

    /// All the rows of the task's file, deleted or not.
    CloseableIterable<Record> open(FileScanTask task, Schema projection) {
        ReadBuilder<Record, ?> file = FormatModelRegistry.readBuilder(
                task.file().format(), Record.class, table.io().newInputFile(task.file()));
        var constants = new HashMap<Integer, @Nullable Object>(constants(task));
        for (Types.NestedField field : NestedDefaults.withInitial(projection)) {
            if (!stores(task, field)) {
                constants.put(field.fieldId(), NestedDefaults.initial(field));
            }
        }
        file.project(projection).split(task.start(), task.length()).idToConstant(constants);
        nameMapping(table).ifPresent(file::withNameMapping);
        return file.build();
    }

    private boolean stores(FileScanTask task, Types.NestedField field) {
        if (task.file().format() == FileFormat.PARQUET) {
            try (var file = reading(
                    task,
                    () -> new ParquetFile(
                            new BatchReader.ParquetInput(table.io().newInputFile(task.file()))))) {
                GroupType stored = file.columns().stored().asGroupType();
                if (stored.getFields().stream().anyMatch(column -> column.getId() != null)) {
                    return holds(stored, field.fieldId());
                }
            }
        }
        throw ErrorCode.UNSUPPORTED.error(
                "The initial default of '%s' is applied only to Parquet files with field ids, unlike %s"
                        .formatted(field.name(), task.file().location()));
    }

    private static boolean holds(GroupType group, int id) {
        return group.getFields().stream()
                .anyMatch(column -> (column.getId() != null && column.getId().intValue() == id)
                        || (!column.isPrimitive() && holds(column.asGroupType(), id)));
    }

    /// Shows each position that the task's position deletes or deletion vector name.
    void forEachDeleted(FileScanTask task, LongConsumer action) {
        Optional.ofNullable(reading(task, new Deletes(task)::deletedRowPositions))
                .ifPresent(positions -> positions.forEach(action));
    }

    /// By field id, the values that the file's partition and its place in the table give.
    static Map<Integer, ?> constants(FileScanTask task) {
        return PartitionUtil.constantsMap(task, GenericDataUtil::internalToGeneric);
    }

    /// Files that were imported have names in place of field ids.
    static Optional<NameMapping> nameMapping(Table table) {
        return Optional.ofNullable(table.properties().get(TableProperties.DEFAULT_NAME_MAPPING))
                .map(NameMappingParser::fromJson);
    }

    /// Runs a step of reading, and blames the file for what the libraries throw.
    static <T extends @Nullable Object> T reading(FileScanTask task, Callable<T> step) {
        try {
            return step.call();
        } catch (OutOfMemoryException e) {
            throw e;
        } catch (Exception e) {
            throw MonodonException.unwrap(new RuntimeException(e)) instanceof MonodonException known
                    ? known
                    : ErrorCode.DAMAGED_FILE.error(
                            "Cannot take the rows of " + task.file().location() + ": " + e.getMessage(), e);
        }
    }

    /// An equality delete may compare a column that has since been dropped.
    private Types.@Nullable NestedField field(int id) {
        return Stream.concat(Stream.of(table.schema()), table.schemas().values().stream())
                .map(schema -> schema.findField(id))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private final class Deletes extends DeleteFilter<Record> {
        private final InternalRecordWrapper wrapper;

        Deletes(FileScanTask task) {
            super(task.file().location(), task.deletes(), RowReader.this::field, columns, new DeleteCounter(), true);
            wrapper = new InternalRecordWrapper(requiredSchema().asStruct());
        }

        @Override
        protected StructLike asStructLike(Record row) {
            return wrapper.wrap(row);
        }

        @Override
        protected InputFile getInputFile(String location) {
            return table.io().newInputFile(location);
        }

        @Override
        protected InputFile loadInputFile(DeleteFile file) {
            return table.io().newInputFile(file);
        }
    }
}
