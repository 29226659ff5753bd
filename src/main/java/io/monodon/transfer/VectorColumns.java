package io.monodon.transfer;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Fields;
import io.monodon.arrow.Picks;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Vectors;
import io.monodon.base.ErrorCode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.FloatingPointPrecision;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/// Which lists of numbers become vectors, where a file does not say so. As in LanceDB, the column's name decides.
///
/// @param named the columns that the user has asked for besides
public record VectorColumns(Set<String> named) {
    private static final Pattern USUAL = Pattern.compile("(?i)vector|embedding");

    boolean includes(String column) {
        return named.contains(column) || USUAL.matcher(column).find();
    }

    /// Whole numbers are a vector in `image_vector`, but not in `vector_ids`.
    static boolean isNamedVector(String column) {
        return column.matches("(?is).*(vector|embedding)s?");
    }

    static Field vector(Field list, int length) {
        Field item = Field.nullable("item", new ArrowType.FloatingPoint(FloatingPointPrecision.SINGLE));
        return Fields.withChildren(Fields.withType(list, new ArrowType.FixedSizeList(length)), List.of(item));
    }

    void checkFound(Schema schema) {
        for (String column : named) {
            if (schema.getFields().stream()
                    .noneMatch(field ->
                            field.getName().equals(column) && field.getType() instanceof ArrowType.FixedSizeList)) {
                throw ErrorCode.INVALID_INPUT.error(
                        "There is no column '" + column + "' of lists of numbers to make vectors of");
            }
        }
    }

    /// The stream's columns, with vectors of the length of their first value. It reads only as far as those.
    Schema find(BatchStream rows) {
        var fields = new ArrayList<>(rows.schema().getFields());
        List<Integer> unknown = IntStream.range(0, fields.size())
                .filter(i -> couldBe(fields.get(i)))
                .boxed()
                .collect(Collectors.toCollection(ArrayList::new));
        while (!unknown.isEmpty()) {
            try (Batch batch = rows.next()) {
                if (batch == null) {
                    break;
                }
                unknown.removeIf(i -> {
                    var lists = new Slots(batch.column(i));
                    OptionalInt length = IntStream.range(0, batch.rowCount())
                            .map(row -> length(lists, row))
                            .filter(found -> found > 0)
                            .findFirst();
                    length.ifPresent(
                            found -> fields.set(i, Fields.withType(fields.get(i), new ArrowType.FixedSizeList(found))));
                    return length.isPresent();
                });
            }
        }
        return new Schema(fields, rows.schema().getCustomMetadata());
    }

    /// Whether no column is left that another file could show to hold vectors.
    boolean areFound(Schema schema) {
        return schema.getFields().stream().noneMatch(this::couldBe);
    }

    private boolean couldBe(Field field) {
        return includes(field.getName())
                && isList(field.getType())
                && field.getChildren().getFirst().getType() instanceof ArrowType.FloatingPoint;
    }

    private static boolean isList(ArrowType type) {
        return type instanceof ArrowType.List || type instanceof ArrowType.LargeList;
    }

    private static int length(Slots lists, int row) {
        return lists.isNull(row) ? 0 : (int) (lists.start(row + 1) - lists.start(row));
    }

    /// Names the row of a list that does not fit its vector column, which the conversion of a whole batch cannot. An
    /// empty list is how many programs write that a row has no vector, so it becomes null.
    static BatchStream checkLengths(Upload file, BatchStream rows, Schema table, BufferAllocator allocator) {
        var wanted = new HashMap<String, Integer>();
        for (Field field : table.getFields()) {
            if (field.getType() instanceof ArrowType.FixedSizeList vector) {
                wanted.put(field.getName(), vector.getListSize());
            }
        }
        List<Field> fields = rows.schema().getFields();
        var done = new LongAdder();
        return Batches.map(rows, rows.schema(), batch -> {
            long first = done.sum();
            done.add(batch.rowCount());
            return Batches.build(fields.size(), batch.rowCount(), i -> {
                Field field = fields.get(i);
                Integer length = wanted.get(field.getName());
                if (length == null || !isList(field.getType())) {
                    return Vectors.share(batch.column(i), field, allocator);
                }
                var lists = new Slots(batch.column(i));
                var kept = new Picks();
                for (int row = 0; row < batch.rowCount(); row++) {
                    int found = length(lists, row);
                    if (found != length && found != 0) {
                        throw ErrorCode.INVALID_INPUT.error(
                                "%s, row %d: '%s' holds vectors of %d numbers, but this one has %d"
                                        .formatted(file.name(), first + row + 1, field.getName(), length, found));
                    }
                    kept.add(found == 0 ? Picks.NULLS : 0, row, 1);
                }
                return Vectors.gather(field, List.of(batch.column(i)), kept, allocator);
            });
        });
    }
}
