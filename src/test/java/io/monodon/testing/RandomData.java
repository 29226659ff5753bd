package io.monodon.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.arrow.Batch;
import io.monodon.arrow.BatchStream;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Bits;
import io.monodon.arrow.Fields;
import io.monodon.arrow.Filler;
import io.monodon.arrow.Layout;
import io.monodon.arrow.LogicalTypes;
import io.monodon.arrow.Vectors;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.arrow.vector.util.Text;

/// Seeded vectors of every type that Lance stores, and their values as plain objects.
public final class RandomData {
    private static final List<String> WORDS = List.of("", "a", "whale", "narwhal tusk", "größe", "鯨", "x".repeat(40));

    private RandomData() {}

    public static Field field(String name, String type, Field... children) {
        return LogicalTypes.toArrow(name, type, true, Map.of(), List.of(children));
    }

    public static Schema everyType() {
        var fields = new ArrayList<Field>();
        String types =
                "null bool int8 uint16 int32 uint64 halffloat float double string large_string binary large_binary"
                        + " date32:day time64:us duration:ms timestamp:us:UTC decimal:128:20:2 decimal:256:50:3"
                        + " fixed_size_binary:3 fixed_size_list:float:5 dict:string:int8:false";
        for (String type : types.split(" ")) {
            fields.add(field("c" + fields.size(), type));
        }
        Field pair = field("item", "struct", field("a", "int64"), field("b", "list", field("item", "string")));
        Field entries = Fields.withNullability(
                field(
                        "entries",
                        "struct",
                        Fields.withNullability(field("key", "string"), false),
                        field("value", "int32")),
                false);
        fields.add(field("pairs", "list", pair));
        fields.add(field("large", "large_list", field("item", "bool")));
        fields.add(field("map", "map", entries));
        fields.add(Fields.named(pair, "pair"));
        return new Schema(fields);
    }

    public static Batch batch(Schema schema, int rows, Random random, BufferAllocator allocator) {
        List<Field> fields = schema.getFields();
        return Batches.build(
                fields.size(),
                rows,
                i -> Vectors.build(fields.get(i), allocator, target -> fill(fields.get(i), target, rows, random)));
    }

    private static void fill(Field field, FieldVector target, int rows, Random random) {
        Layout layout = Layout.of(field.getType());
        if (layout == Layout.BYTES) {
            Vectors.fillBytes(
                    target,
                    IntStream.range(0, rows)
                            .mapToObj(_ -> field.isNullable() && random.nextInt(5) == 0
                                    ? null
                                    : WORDS.get(random.nextInt(WORDS.size())).getBytes(UTF_8))
                            .toList());
            return;
        }
        try (var filler = new Filler(target, rows)) {
            if (layout != Layout.NULL) {
                clearSome(filler.bitmap(), field.isNullable() ? rows : 0, 5, random);
            }
            int items = layout == Layout.FIXED_LIST ? rows * Layout.width(field.getType()) : rows;
            if (layout == Layout.BITS) {
                clearSome(filler.bitmap(), rows, 2, random);
            } else if (layout == Layout.FIXED) {
                MemorySegment values = filler.values();
                for (long i = 0; i < values.byteSize(); i++) {
                    boolean low = i % Layout.width(field.getType()) < 3;
                    values.set(ValueLayout.JAVA_BYTE, i, (byte) (low ? random.nextInt(100) : 0));
                }
            } else if (layout == Layout.LIST) {
                MemorySegment offsets = filler.offsets();
                items = 0;
                for (int row = 0; row < rows; row++) {
                    items += random.nextInt(4);
                    filler.putEnd(offsets, row, items);
                }
            }
            for (int i = 0; i < field.getChildren().size(); i++) {
                fill(field.getChildren().get(i), target.getChildrenFromFields().get(i), items, random);
            }
            filler.finish();
        }
    }

    private static void clearSome(MemorySegment bits, int count, int oneIn, Random random) {
        for (int i = 0; i < count; i++) {
            if (random.nextInt(oneIn) == 0) {
                Bits.clear(bits, i);
            }
        }
    }

    /// The rows as Arrow's own getters read them, in a form that compares by value.
    public static List<List<Object>> rows(Batch batch) {
        return IntStream.range(0, batch.rowCount())
                .mapToObj(row -> batch.columns().stream()
                        .map(column -> value(column, row))
                        .toList())
                .toList();
    }

    /// Reads and closes a stream.
    public static List<List<Object>> rows(BatchStream stream) {
        try (stream) {
            var rows = new ArrayList<List<Object>>();
            Batches.forEach(stream, batch -> rows.addAll(rows(batch)));
            return rows;
        }
    }

    private static Object value(FieldVector column, int row) {
        return plain(column.getObject(row));
    }

    private static Object plain(Object value) {
        return switch (value) {
            case null -> null;
            case byte[] bytes -> HexFormat.of().formatHex(bytes);
            case Text text -> text.toString();
            case List<?> list -> list.stream().map(RandomData::plain).toList();
            case Map<?, ?> map -> {
                var members = new TreeMap<String, Object>();
                map.forEach((name, member) -> members.put(name.toString(), plain(member)));
                yield members;
            }
            default -> value;
        };
    }
}
