package io.monodon.lance.schema;

import com.google.protobuf.ByteString;
import io.monodon.arrow.Fields;
import io.monodon.base.ErrorCode;
import io.monodon.base.MonodonException;
import io.monodon.lance.proto.SchemaProto.StoredField;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// The columns of a table or file, with their field ids.
public final class LanceSchema {

    private static final int ROOT = -1;

    private final List<LanceField> fields;
    private final Map<String, LanceField> byName = new HashMap<>();
    private final Schema arrow;

    public LanceSchema(List<LanceField> fields, Map<String, String> metadata) {
        this.fields = List.copyOf(fields);
        fields.forEach(field -> byName.putIfAbsent(field.name(), field));
        arrow = new Schema(fields.stream().map(LanceField::toArrow).toList(), metadata);
    }

    /// Numbers the fields of an Arrow schema from 0.
    public static LanceSchema of(Schema schema) {
        return of(schema, 0);
    }

    public static LanceSchema of(Schema schema, int firstId) {
        schema.getFields().forEach(field -> checkDepth(field, field, 1));
        var ids = new AtomicInteger(firstId);
        return new LanceSchema(assignIds(schema.getFields(), ROOT, ids::getAndIncrement), schema.getCustomMetadata());
    }

    /// Rebuilds the tree from the flat list that files and manifests hold.
    public static LanceSchema fromStored(List<StoredField> stored, Map<String, ByteString> metadata) {
        Map<Integer, List<StoredField>> byParent =
                stored.stream().collect(Collectors.groupingBy(StoredField::getParentId));
        List<LanceField> fields = takeChildren(byParent, ROOT, 0);
        if (!byParent.isEmpty()) {
            throw ErrorCode.DAMAGED_FILE.error("The schema has fields under the missing parents " + byParent.keySet());
        }
        return new LanceSchema(fields, toText(metadata));
    }

    private static List<LanceField> takeChildren(Map<Integer, List<StoredField>> byParent, int parent, int depth) {
        List<StoredField> children = byParent.remove(parent);
        if (children == null) {
            return List.of();
        }
        if (depth >= Fields.MAX_DEPTH) {
            throw tooDeep(children.getFirst().getName());
        }
        return children.stream()
                .map(child -> new LanceField(child, takeChildren(byParent, child.getId(), depth + 1)))
                .toList();
    }

    static List<LanceField> assignIds(List<Field> siblings, int parentId, IntSupplier ids) {
        var names = new HashSet<String>();
        var fields = new ArrayList<LanceField>();
        for (Field field : siblings) {
            if (!names.add(field.getName())) {
                throw ErrorCode.INVALID_INPUT.error("The schema has two fields named '" + field.getName() + "'");
            }
            fields.add(LanceField.of(field, parentId, ids));
        }
        return fields;
    }

    private static void checkDepth(Field column, Field field, int depth) {
        if (depth > Fields.MAX_DEPTH) {
            throw tooDeep(column.getName());
        }
        field.getChildren().forEach(child -> checkDepth(column, child, depth + 1));
    }

    private static MonodonException tooDeep(String name) {
        return ErrorCode.LIMIT_EXCEEDED.error(
                "Field '" + name + "' passes the limit of " + Fields.MAX_DEPTH + " levels of nesting");
    }

    public List<LanceField> fields() {
        return fields;
    }

    public Map<String, String> metadata() {
        return arrow.getCustomMetadata();
    }

    /// The top-level field of exactly this name.
    public Optional<LanceField> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /// Every field at every depth, parents first.
    public Stream<LanceField> flatten() {
        return fields.stream().flatMap(LanceField::flatten);
    }

    public Schema toArrow() {
        return arrow;
    }

    public List<StoredField> storedFields() {
        return flatten().map(LanceField::stored).toList();
    }

    public static Map<String, String> toText(Map<String, ByteString> metadata) {
        var text = new TreeMap<String, String>();
        metadata.forEach((key, value) -> text.put(key, value.toStringUtf8()));
        return text;
    }

    public static Map<String, ByteString> toBytes(Map<String, String> metadata) {
        var bytes = new TreeMap<String, ByteString>();
        metadata.forEach((key, value) -> bytes.put(key, ByteString.copyFromUtf8(value)));
        return bytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LanceSchema schema
                && fields.equals(schema.fields)
                && metadata().equals(schema.metadata());
    }

    @Override
    public int hashCode() {
        return fields.hashCode();
    }

    @Override
    public String toString() {
        return fields.toString();
    }
}
