package io.monodon.tables.iceberg;

import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.iceberg.RowReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.jspecify.annotations.Nullable;

/// The first rows of an Iceberg table, as values that JSON holds in the way that it does a Lance table's.
public final class IcebergPreview {
    private static final long LARGEST_EXACT = (1L << 53) - 1;

    private IcebergPreview() {}

    public record Column(String name, String type) {}

    public record Rows(List<Column> columns, List<Map<String, @Nullable Object>> rows) {}

    /// @param snapshot null for the current one
    public static Rows read(IcebergTable source, @Nullable Long snapshot, int limit, Cancellation cancellation) {
        TableScan scan = source.table().newScan();
        if (snapshot != null) {
            if (source.table().snapshot(snapshot) == null) {
                throw ErrorCode.VERSION_NOT_FOUND.error("Snapshot " + snapshot + " does not exist");
            }
            scan = scan.useSnapshot(snapshot);
        }
        Schema schema = scan.schema();
        var reader = new RowReader(source.table(), source.folderLocations(), schema, cancellation);
        var rows = new ArrayList<Map<String, @Nullable Object>>();
        try (CloseableIterable<FileScanTask> tasks = scan.planFiles()) {
            for (Iterator<FileScanTask> next = tasks.iterator(); rows.size() < limit && next.hasNext(); ) {
                FileScanTask task = next.next();
                if (!reader.canRead(task)) {
                    throw ErrorCode.UNSUPPORTED.error(
                            "The table has files that are encrypted or outside its folders, which the server does not read");
                }
                var _ = reader.read(task, limit - rows.size(), row -> rows.add(members(schema.columns(), row)));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (RuntimeException e) {
            throw MonodonException.unwrap(e);
        }
        return new Rows(
                schema.columns().stream()
                        .map(field -> new Column(field.name(), field.type().toString()))
                        .toList(),
                rows);
    }

    private static Map<String, @Nullable Object> members(List<Types.NestedField> fields, Record row) {
        var members = new LinkedHashMap<String, @Nullable Object>();
        fields.forEach(field -> members.put(field.name(), plain(row.getField(field.name()))));
        return members;
    }

    private static @Nullable Object plain(@Nullable Object value) {
        return switch (value) {
            case null -> null;
            case Long number when number < -LARGEST_EXACT || number > LARGEST_EXACT -> number.toString();
            case BigDecimal decimal -> decimal.toPlainString();
            case Number _, Boolean _, byte[] _ -> value;
            case ByteBuffer bytes -> ByteBuffers.toByteArray(bytes);
            case Record struct -> members(struct.struct().fields(), struct);
            case List<?> items -> items.stream().map(IcebergPreview::plain).toList();
            case Map<?, ?> map ->
                map.entrySet().stream().map(IcebergPreview::entry).toList();
            default -> value.toString();
        };
    }

    private static Map<String, @Nullable Object> entry(Map.Entry<?, ?> entry) {
        var members = new LinkedHashMap<String, @Nullable Object>();
        members.put("key", plain(entry.getKey()));
        members.put("value", plain(entry.getValue()));
        return members;
    }
}
