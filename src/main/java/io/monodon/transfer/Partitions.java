package io.monodon.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Vectors;
import io.monodon.arrow.json.JsonValues;
import io.monodon.arrow.value.ValueWriter;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/// The columns that Spark, Hive and pandas keep in the names of folders, as in `year=2027/part-0.parquet`. A file's own
/// column of the same name goes first.
final class Partitions {
    private static final Pattern FOLDER = Pattern.compile("(?<=^|/)([^/=]+)=([^/]*)(?=/)");
    private static final String NULL = "__HIVE_DEFAULT_PARTITION__";

    private Partitions() {}

    /// The schema with each further column that the files' folders name. A number with leading zeros stays text.
    static Schema addTo(Schema schema, Collection<Upload> files) {
        var seen = new LinkedHashMap<String, Set<String>>();
        files.forEach(file -> of(file, _ -> true)
                .forEach((name, text) ->
                        seen.computeIfAbsent(name, _ -> new HashSet<>()).add(text)));
        schema.getFields().forEach(field -> seen.remove(field.getName()));
        var fields = new ArrayList<>(schema.getFields());
        seen.forEach((name, texts) -> fields.add(Field.nullable(name, typeOf(texts))));
        return new Schema(fields, schema.getCustomMetadata());
    }

    private static ArrowType typeOf(Set<String> texts) {
        Predicate<String> all = form -> texts.stream().anyMatch(text -> !text.equals(NULL))
                && texts.stream().allMatch(text -> text.equals(NULL) || text.matches(form));
        if (all.test("0|-?[1-9]\\d{0,17}")) {
            return new ArrowType.Int(64, true);
        }
        return all.test("\\d{4}-\\d\\d-\\d\\d") ? new ArrowType.Date(DateUnit.DAY) : ArrowType.Utf8.INSTANCE;
    }

    /// A file's values as members of a JSON record for these columns.
    static ObjectNode values(Upload file, Schema schema) {
        ObjectNode values = JsonNodeFactory.instance.objectNode();
        of(file, label -> column(schema, label).isPresent())
                .forEach((name, text) -> values.set(
                        name,
                        value(text, column(schema, name).map(Field::getType).orElse(ArrowType.Utf8.INSTANCE))));
        return values;
    }

    private static JsonNode value(String text, ArrowType type) {
        JsonNodeFactory nodes = JsonNodeFactory.instance;
        if (text.equals(NULL)) {
            return nodes.nullNode();
        }
        return switch (type) {
            case ArrowType.Bool _ when text.matches("true|false") -> nodes.booleanNode(text.equals("true"));
            case ArrowType.FloatingPoint _ -> nodes.numberNode(Double.parseDouble(text));
            default -> nodes.textNode(text);
        };
    }

    /// A file's rows with the values of its folders, in the types that `table` has for them. It owns `rows`.
    static BatchStream fill(Upload file, BatchStream rows, Schema table, BufferAllocator allocator) {
        try {
            ObjectNode members = values(file, table);
            rows.schema().getFields().forEach(field -> members.remove(field.getName()));
            if (members.isEmpty()) {
                return rows;
            }
            List<Field> added = table.getFields().stream()
                    .filter(field -> members.has(field.getName()))
                    .toList();
            var values = (List<?>) requireNonNull(JsonValues.ofRows(added).decode(members));
            int own = rows.schema().getFields().size();
            List<Field> fields = Stream.concat(rows.schema().getFields().stream(), added.stream())
                    .toList();
            return Batches.map(
                    rows,
                    new Schema(fields),
                    batch -> Batches.build(
                            fields.size(),
                            batch.rowCount(),
                            i -> i < own
                                    ? Vectors.share(batch.column(i), fields.get(i), allocator)
                                    : ValueWriter.vector(
                                            fields.get(i),
                                            Collections.<@Nullable Object>nCopies(
                                                    batch.rowCount(), values.get(i - own)),
                                            allocator)));
        } catch (RuntimeException e) {
            rows.close();
            throw e;
        }
    }

    private static Optional<Field> column(Schema schema, String name) {
        return schema.getFields().stream()
                .filter(field -> field.getName().equals(name))
                .findFirst();
    }

    /// @param wanted which of the file's labels count. A table that was made without one does not get it later
    private static Map<String, String> of(Upload file, Predicate<String> wanted) {
        var texts = new LinkedHashMap<>(file.labels());
        texts.keySet().removeIf(wanted.negate());
        FOLDER.matcher(file.name())
                .results()
                .forEach(folder -> texts.put(unescape(folder.group(1)), unescape(folder.group(2))));
        return texts;
    }

    /// Writers escape with percent signs, but leave a plus sign as it is.
    private static String unescape(String text) {
        return URLDecoder.decode(text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
    }
}
