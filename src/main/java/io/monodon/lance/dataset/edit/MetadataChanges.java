package io.monodon.lance.dataset.edit;

import io.monodon.base.Cancellation;
import io.monodon.base.ErrorCode;
import io.monodon.lance.dataset.Change;
import io.monodon.lance.dataset.Dataset;
import io.monodon.lance.dataset.ViewColumns;
import io.monodon.lance.expr.Sql;
import io.monodon.lance.index.IndexedColumn;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.proto.TransactionProto.UpdateConfig;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import io.monodon.lance.schema.PrimaryKey;
import io.monodon.lance.table.ComputedColumn;
import io.monodon.lance.table.MetadataEdits;
import io.monodon.lance.table.Snapshot;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Changes to the metadata of a table's schema and fields, which write no data.
public final class MetadataChanges {
    /// The keys that decide how stored values are read.
    private static final Pattern STRUCTURAL = Pattern.compile(
            "ARROW:extension:name|packed|lance-encoding:(packed|blob)|lance-schema:.*|computed_column.*");

    /// The keys that say how the server makes a column's values.
    private static final String DERIVATION = "monodon:";

    private MetadataChanges() {}

    /// @param changes a null value removes its key
    /// @param replace whether the keys not named go too
    public record FieldEdit(String path, Map<String, @Nullable String> changes, boolean replace) {}

    public static Snapshot replaceSchemaMetadata(
            Dataset dataset, Map<String, String> metadata, Cancellation cancellation) {
        return dataset.change(
                cancellation,
                _ -> Change.of(Transaction.newBuilder()
                        .setUpdateConfig(
                                UpdateConfig.newBuilder().setSchemaMetadata(MetadataEdits.of(metadata, true)))));
    }

    public static Snapshot editFields(Dataset dataset, List<FieldEdit> edits, Cancellation cancellation) {
        return dataset.change(cancellation, read -> {
            UpdateConfig.Builder update = UpdateConfig.newBuilder();
            for (FieldEdit edit : edits) {
                LanceField field = field(read.schema(), edit.path());
                if (update.containsFieldMetadata(field.id())) {
                    throw ErrorCode.INVALID_INPUT.error("Column '" + edit.path() + "' is named twice");
                }
                update.putFieldMetadata(
                        field.id(),
                        MetadataEdits.of(
                                keepingStructure(field, edit, fixedKeys(read.schema(), field)), edit.replace()));
            }
            return Change.of(Transaction.newBuilder().setUpdateConfig(update));
        });
    }

    private static Predicate<String> fixedKeys(LanceSchema schema, LanceField field) {
        boolean derived = field.metadata().containsKey(ComputedColumn.KEY)
                || ViewColumns.defined(schema).contains(field);
        return STRUCTURAL.asMatchPredicate().or(key -> derived && key.startsWith(DERIVATION));
    }

    private static Map<String, @Nullable String> keepingStructure(
            LanceField field, FieldEdit edit, Predicate<String> fixed) {
        var changes = new LinkedHashMap<String, @Nullable String>(edit.changes());
        edit.changes().forEach((key, value) -> {
            // A table that has no primary key may be given one, which the commit checks.
            if (fixed.test(key)
                    && !PrimaryKey.isNamedBy(key)
                    && !Objects.equals(value, field.metadata().get(key))) {
                throw ErrorCode.INVALID_INPUT.error("The metadata key '" + key + "' of column '" + edit.path()
                        + "' is part of its type, and cannot change");
            }
        });
        field.metadata().forEach((key, value) -> {
            if (edit.replace() && fixed.test(key)) {
                changes.put(key, value);
            }
        });
        return changes;
    }

    /// The column, or member of one, at a path.
    public static LanceField field(LanceSchema schema, String path) {
        return IndexedColumn.at(Sql.splitPath(path), schema)
                .orElseThrow(() -> ErrorCode.COLUMN_NOT_FOUND.error("The table has no column '" + path + "'"))
                .field();
    }
}
