package io.monodon.lance.table;

import com.google.protobuf.ByteString;
import io.monodon.base.ErrorCode;
import io.monodon.lance.proto.SchemaProto.StoredField;
import io.monodon.lance.proto.TableProto.StoredManifest;
import io.monodon.lance.proto.TransactionProto.MapEdit;
import io.monodon.lance.proto.TransactionProto.Transaction;
import io.monodon.lance.proto.TransactionProto.UpdateConfig;
import io.monodon.lance.schema.PrimaryKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Edits to a table's config and to the metadata of the table, its schema and its fields.
public final class MetadataEdits {
    private MetadataEdits() {}

    /// An edit that sets these keys, and removes those whose value is null.
    public static MapEdit of(Map<String, ? extends @Nullable String> changes, boolean replace) {
        MapEdit.Builder edit = MapEdit.newBuilder().setReplace(replace);
        changes.forEach((key, value) -> {
            MapEdit.Entry.Builder entry = edit.addEntriesBuilder().setKey(key);
            if (value != null) {
                entry.setValue(value);
            }
        });
        return edit.build();
    }

    static void apply(UpdateConfig update, StoredManifest.Builder manifest) {
        Map<String, String> config = edited(manifest.getConfigMap(), update.getConfig());
        Map<String, String> table = edited(manifest.getTableMetadataMap(), update.getTableMetadata());
        Map<String, ByteString> schema = editedBytes(manifest.getSchemaMetadataMap(), update.getSchemaMetadata());
        manifest.clearConfig()
                .putAllConfig(config)
                .clearTableMetadata()
                .putAllTableMetadata(table)
                .clearSchemaMetadata()
                .putAllSchemaMetadata(schema);
        editFields(update, manifest);
    }

    private static void editFields(UpdateConfig update, StoredManifest.Builder manifest) {
        var edits = new HashMap<>(update.getFieldMetadataMap());
        List<StoredField> before = List.copyOf(manifest.getFieldsList());
        var newKey = new ArrayList<StoredField>();
        for (StoredField.Builder field : manifest.getFieldsBuilderList()) {
            MapEdit edit = edits.remove(field.getId());
            if (edit != null) {
                Map<String, ByteString> metadata = editedBytes(field.getMetadataMap(), edit);
                boolean changesKey = Stream.concat(metadata.keySet().stream(), field.getMetadataMap().keySet().stream())
                        .filter(PrimaryKey::isNamedBy)
                        .anyMatch(key -> !Objects.equals(
                                metadata.get(key), field.getMetadataMap().get(key)));
                field.clearMetadata().putAllMetadata(metadata);
                if (changesKey) {
                    newKey.add(PrimaryKey.mark(field).build());
                }
            }
        }
        if (!edits.isEmpty()) {
            throw ErrorCode.COLUMN_NOT_FOUND.error("The table has no fields with the ids " + edits.keySet());
        }
        if (!newKey.isEmpty()) {
            PrimaryKey.checkNew(before, newKey);
        }
    }

    private static Map<String, ByteString> editedBytes(Map<String, ByteString> map, MapEdit edit) {
        return edited(map, edit, ByteString::copyFromUtf8);
    }

    private static Map<String, String> edited(Map<String, String> map, MapEdit edit) {
        return edited(map, edit, text -> text);
    }

    private static <V> Map<String, V> edited(Map<String, V> map, MapEdit edit, Function<String, V> value) {
        Map<String, V> result = edit.getReplace() ? new TreeMap<>() : new TreeMap<>(map);
        for (MapEdit.Entry entry : edit.getEntriesList()) {
            if (entry.hasValue()) {
                result.put(entry.getKey(), value.apply(entry.getValue()));
            } else {
                result.remove(entry.getKey());
            }
        }
        return result;
    }

    /// The config keys that a transaction sets or removes.
    static Set<String> configKeys(Transaction transaction) {
        UpdateConfig update = transaction.getUpdateConfig();
        var keys = new HashSet<>(keys(update.getConfig()));
        keys.addAll(update.getEarlyUpsertsMap().keySet());
        keys.addAll(update.getEarlyDeletesList());
        keys.addAll(transaction.getOverwrite().getConfigMap().keySet());
        return keys;
    }

    static boolean touchesSchema(UpdateConfig update) {
        return editsSchemaMetadata(update) || !editedFields(update).isEmpty();
    }

    static boolean overlap(UpdateConfig one, UpdateConfig other) {
        boolean sameTableKeys = one.hasTableMetadata()
                && other.hasTableMetadata()
                && (one.getTableMetadata().getReplace()
                        || other.getTableMetadata().getReplace()
                        || !Collections.disjoint(keys(one.getTableMetadata()), keys(other.getTableMetadata())));
        return sameTableKeys
                || (editsSchemaMetadata(one) && editsSchemaMetadata(other))
                || !Collections.disjoint(editedFields(one), editedFields(other));
    }

    private static boolean editsSchemaMetadata(UpdateConfig update) {
        return update.hasSchemaMetadata() || update.getEarlySchemaMetadataCount() > 0;
    }

    private static Set<Integer> editedFields(UpdateConfig update) {
        return update.getFieldMetadataCount() > 0
                ? update.getFieldMetadataMap().keySet()
                : update.getEarlyFieldMetadataMap().keySet();
    }

    private static List<String> keys(MapEdit edit) {
        return edit.getEntriesList().stream().map(MapEdit.Entry::getKey).toList();
    }
}
