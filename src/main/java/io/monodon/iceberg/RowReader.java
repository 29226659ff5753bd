package io.monodon.iceberg;

import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.storage.Location;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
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
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PartitionUtil;
import org.jspecify.annotations.Nullable;

/// Reads the live rows of a scan's files, as Iceberg's generic records.
public final class RowReader {
    private static final int ROWS_PER_CHECK = 256;

    private final List<String> folders;
    private final Table table;
    private final Schema columns;
    private final Cancellation cancellation;

    /// @param folders the table's own, in normal form
    /// @param columns of the table, and any metadata columns such as `_row_id`
    public RowReader(Table table, List<String> folders, Schema columns, Cancellation cancellation) {
        this.table = table;
        this.folders = folders;
        this.columns = columns;
        this.cancellation = cancellation;
    }

    /// Whether the task's files lie in the table's own folders, and are not encrypted.
    public boolean canRead(FileScanTask task) {
        return Stream.<ContentFile<?>>concat(Stream.of(task.file()), task.deletes().stream())
                .allMatch(file -> file.keyMetadata() == null && Location.anyHolds(folders, file.location()));
    }

    /// Passes on each row of the task that no delete file removes, and returns their number. The scan's filter is not
    /// applied. A record starts with the columns asked for, and may have more.
    public long read(FileScanTask task, Consumer<Record> sink) {
        return read(task, Long.MAX_VALUE, sink);
    }

    /// The same, for the first `limit` rows, which must be positive.
    public long read(FileScanTask task, long limit, Consumer<Record> sink) {
        var deletes = new Deletes(task);
        ReadBuilder<Record, ?> file = FormatModelRegistry.readBuilder(
                task.file().format(), Record.class, table.io().newInputFile(task.file()));
        file.project(deletes.requiredSchema())
                .split(task.start(), task.length())
                .idToConstant(PartitionUtil.constantsMap(task, GenericDataUtil::internalToGeneric));
        // Files that were imported have names in place of field ids.
        String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
        if (mapping != null) {
            file.withNameMapping(NameMappingParser.fromJson(mapping));
        }
        long count = 0;
        try (CloseableIterable<Record> rows = deletes.filter(file.build())) {
            for (Record row : rows) {
                if (count++ % ROWS_PER_CHECK == 0) {
                    cancellation.check();
                }
                sink.accept(row);
                if (count == limit) {
                    break;
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (RuntimeException e) {
            throw MonodonException.unwrap(e) instanceof MonodonException known
                    ? known
                    : ErrorCode.DAMAGED_FILE.error(
                            "Cannot take the rows of " + task.file().location() + ": " + e.getMessage(), e);
        }
        return count;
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
