package io.monodon.lance.dataset;

import io.monodon.lance.proto.SchemaProto.StoredField;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.proto.TransactionProto.Update;
import io.monodon.lance.schema.LanceField;
import io.monodon.lance.schema.LanceSchema;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// The columns that a materialized view's query defines: those up to [#ORIGINS]. Any after it are its users' own.
public final class ViewColumns {
    public static final String ORIGINS = "__source";

    /// The property of each transaction of a refresh. Its last also names the version of the source.
    public static final String REFRESH = "monodon.refresh";

    public static final String SOURCE_VERSION = "monodon.source-version";

    private ViewColumns() {}

    /// With [#ORIGINS] last, or none if the table lacks that.
    public static List<LanceField> defined(LanceSchema schema) {
        return schema.find(ORIGINS)
                .map(origins -> schema.fields().subList(0, schema.fields().indexOf(origins) + 1))
                .orElse(List.of());
    }

    public static List<LanceField> added(LanceSchema schema) {
        return schema.fields().subList(defined(schema).size(), schema.fields().size());
    }

    public static boolean isRefresh(Transaction transaction) {
        return transaction.containsProperties(REFRESH) || transaction.containsProperties(SOURCE_VERSION);
    }

    /// Whether a transaction other than a refresh adds rows, or changes the defined columns or their values.
    public static boolean areEdited(LanceSchema schema, Transaction transaction) {
        if (schema.find(ORIGINS).isEmpty() || isRefresh(transaction)) {
            return false;
        }
        List<StoredField> fields = new LanceSchema(defined(schema), Map.of()).storedFields();
        List<Integer> ids = fields.stream().map(StoredField::getId).toList();
        Update update = transaction.getUpdate();
        return switch (transaction.getOperationCase()) {
            case APPEND, OVERWRITE -> true;
            case UPDATE ->
                (update.getAddedCount() > 0 && update.getChangedFieldsCount() == 0)
                        || !Collections.disjoint(ids, update.getChangedFieldsList())
                        || !Collections.disjoint(ids, update.getRewrittenFieldsList());
            case REPLACE_DATA ->
                transaction.getReplaceData().getReplacementsList().stream()
                        .anyMatch(each ->
                                !Collections.disjoint(ids, each.getFile().getFieldIdsList()));
            case PROJECT -> !begins(transaction.getProject().getFieldsList(), fields);
            case MERGE -> !begins(transaction.getMerge().getFieldsList(), fields);
            default -> false;
        };
    }

    private static boolean begins(List<StoredField> all, List<StoredField> first) {
        return all.size() >= first.size()
                && IntStream.range(0, first.size())
                        .allMatch(i -> essence(all.get(i)).equals(essence(first.get(i))));
    }

    private static List<Object> essence(StoredField field) {
        return List.of(field.getId(), field.getName(), field.getLogicalType(), field.getNullable());
    }
}
