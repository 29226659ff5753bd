package io.monodon.lance.schema;

import io.monodon.base.ErrorCode;
import io.monodon.lance.proto.SchemaProto.StoredField;
import java.util.List;
import java.util.Map;

/// A table's primary key, which nothing enforces. Clients name it in a field's metadata, and the manifest repeats that
/// in attributes of the field.
public final class PrimaryKey {
    private static final String MEMBER = "lance-schema:unenforced-primary-key";
    private static final String POSITION = MEMBER + ":position";

    private PrimaryKey() {}

    /// Whether this key of a field's metadata speaks of the primary key.
    public static boolean isNamedBy(String key) {
        return key.equals(MEMBER) || key.equals(POSITION);
    }

    /// Sets the attributes from the metadata.
    public static StoredField.Builder mark(StoredField.Builder field) {
        Map<String, String> metadata = LanceSchema.toText(field.getMetadataMap());
        String position = metadata.getOrDefault(POSITION, "");
        boolean positioned = position.matches("\\d{1,9}");
        return field.setInPrimaryKey(
                        positioned || metadata.getOrDefault(MEMBER, "").matches("(?i)true|1|yes"))
                .setPrimaryKeyPosition(positioned ? Integer.parseInt(position) : 0);
    }

    /// Fails unless a table with the fields `before` may take its key from these, which have been [#mark]ed. Lance
    /// cannot use a table whose key breaks these rules.
    public static void checkNew(List<StoredField> before, List<StoredField> marked) {
        if (before.stream().anyMatch(StoredField::getInPrimaryKey)) {
            throw ErrorCode.INVALID_INPUT.error("The table has a primary key, which cannot change");
        }
        for (StoredField field : marked) {
            if (!field.getInPrimaryKey()) {
                throw refusal(field, "its position is not a number, and '" + MEMBER + "' is not true");
            }
            if (before.stream().anyMatch(other -> other.getParentId() == field.getId())) {
                throw refusal(field, "it has members");
            }
            checkAlwaysPresent(field, field, before);
        }
    }

    private static void checkAlwaysPresent(StoredField key, StoredField holder, List<StoredField> all) {
        if (holder.getNullable()) {
            throw refusal(key, "'" + holder.getName() + "' is nullable");
        }
        for (StoredField parent : all) {
            if (parent.getId() == holder.getParentId()) {
                if (!parent.getLogicalType().equals("struct")) {
                    throw refusal(key, "it lies in a list or a map");
                }
                checkAlwaysPresent(key, parent, all);
            }
        }
    }

    private static RuntimeException refusal(StoredField field, String reason) {
        return ErrorCode.INVALID_INPUT.error(
                "Column '" + field.getName() + "' cannot be in the primary key: " + reason);
    }
}
