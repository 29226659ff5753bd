package io.monodon.testing;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Fields;
import io.monodon.arrow.LogicalTypes;
import io.monodon.lance.encoding.ArrowValues;
import io.monodon.lance.encoding.BoolValues;
import io.monodon.lance.encoding.FixedValues;
import io.monodon.lance.encoding.ListValues;
import io.monodon.lance.encoding.StructValues;
import io.monodon.lance.encoding.Unsigned;
import io.monodon.lance.encoding.Values;
import io.monodon.lance.encoding.VariableValues;
import io.monodon.lance.encoding.VectorValues;
import io.monodon.lance.file.page.FileVersion;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/// Seeded schemas of any shape that a file version stores, and rows for them that call for every encoding: constant,
/// in runs, few, small or random, with no nulls, some or only nulls.
public final class RandomTables {
    private static final List<String> NUMBERS = List.of(
            "int8", "uint8", "int16", "uint16", "int32", "uint32", "int64", "uint64", "halffloat", "float", "double");
    private static final List<String> OTHERS = List.of(
            "bool",
            "string",
            "string",
            "large_string",
            "binary",
            "large_binary",
            "date32:day",
            "time64:us",
            "duration:ms",
            "timestamp:us:UTC",
            "timestamp:ns:-",
            "decimal:128:38:2",
            "decimal:256:76:3",
            "fixed_size_binary:3",
            "fixed_size_binary:300",
            "dict:string:int32:false",
            "dict:int64:int16:false",
            "dict:bool:uint8:false");
    private static final List<String> HINTS = List.of(
            "compression=none",
            "compression=lz4",
            "compression=zstd",
            "structural-encoding=miniblock",
            "structural-encoding=fullzip",
            "minichunk-size=512",
            "rle-threshold=1.0",
            "dict-divisor=1");
    private static final List<String> WORDS =
            List.of("the", "narwhal", "dives", "under", "arctic", "ice", "with", "a", "spiral", "tusk", "größe", "鯨");

    private final Random random;
    private final FileVersion version;
    private final boolean hints;

    /// @param hints whether to add what upstream reads but may not write: encoding hints, and null packed structs
    public RandomTables(long seed, FileVersion version, boolean hints) {
        random = new Random(seed);
        this.version = version;
        this.hints = hints;
    }

    public Schema schema(int columns) {
        return new Schema(IntStream.range(0, columns)
                .mapToObj(column -> field("c" + column, random.nextInt(4)))
                .toList());
    }

    private Field field(String name, int depth) {
        Field field = switch (depth == 0 ? -1 : random.nextInt(version == FileVersion.V2_2 ? 8 : 6)) {
            case 0, 1 -> RandomData.field(name, "list", field("item", depth - 1));
            case 2 -> RandomData.field(name, "large_list", field("item", depth - 1));
            case 3, 4 -> RandomData.field(name, "struct", field("a", depth - 1), field("b", random.nextInt(depth)));
            // Upstream fails to write a packed struct that is null, within a null struct or within empty lists.
            case 5 -> hints ? packed(name) : name.startsWith("c") ? required(packed(name)) : leaf(name);
            case 6 -> {
                Field key = required(RandomData.field("key", "string"));
                yield RandomData.field(
                        name, "map", required(RandomData.field("entries", "struct", key, field("value", depth - 1))));
            }
            case 7 ->
                // Lance cannot store one of these within a list.
                name.startsWith("c")
                        ? RandomData.field(
                                name,
                                "fixed_size_list:struct:3",
                                RandomData.field("item", "struct", leaf("a"), leaf("b")))
                        : leaf(name);
            default -> leaf(name);
        };
        return random.nextInt(5) == 0 ? required(field) : field;
    }

    private Field leaf(String name) {
        String type = switch (random.nextInt(7)) {
            case 0, 1 -> pick(NUMBERS);
            case 2 -> "fixed_size_list:" + pick(NUMBERS) + ":" + pick(List.of(1, 3, 8, 70));
            default -> pick(OTHERS);
        };
        String[] hint = pick(HINTS).split("=");
        Map<String, String> metadata =
                hints && random.nextBoolean() ? Map.of("lance-encoding:" + hint[0], hint[1]) : Map.of();
        return LogicalTypes.toArrow(name, type, true, metadata, List.of());
    }

    private Field packed(String name) {
        String second = version == FileVersion.V2_2 && random.nextBoolean() ? "string" : pick(NUMBERS);
        List<Field> children =
                List.of(required(RandomData.field("x", pick(NUMBERS))), required(RandomData.field("y", second)));
        return LogicalTypes.toArrow(name, "struct", true, Map.of("lance-encoding:packed", "true"), children);
    }

    private static Field required(Field field) {
        return Fields.withNullability(field, false);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /// Each call picks anew how the values of each field are spread.
    public Batch batch(Schema schema, int rows, BufferAllocator allocator) {
        return Batches.build(schema.getFields().size(), rows, column -> {
            Field field = schema.getFields().get(column);
            try (Values values = ArrowValues.builder(field, allocator)) {
                fill(field, values, rows);
                return ArrowValues.toVector(values, field, allocator);
            }
        });
    }

    private void fill(Field field, Values values, int count) {
        boolean nullable = field.isNullable() && !(version == FileVersion.V2_0 && values instanceof StructValues);
        double nulls = nullable ? pick(List.of(0.0, 0.0, 0.0, 0.01, 0.3, 0.3, 0.98, 1.0)) : 0;
        for (int i = 0; i < count; i++) {
            values.validity().append(random.nextDouble() >= nulls);
        }
        LongSupplier numbers = numbers();
        switch (values) {
            case BoolValues bools -> repeat(count, () -> bools.bits().append(numbers.getAsLong() % 2 == 0));
            case FixedValues fixed -> repeat(count, () -> addNumber(field, fixed, numbers.getAsLong()));
            case VariableValues strings -> {
                int words = count > 2000 ? pick(List.of(2, 12)) : pick(List.of(2, 12, 12, 200));
                repeat(count, () -> strings.appendValue(text(numbers.getAsLong(), words)));
            }
            case VectorValues vectors -> fill(field.getChildren().getFirst(), vectors.items(), vectors.start(count));
            case StructValues structs -> {
                for (int i = 0; i < structs.children().size(); i++) {
                    fill(field.getChildren().get(i), structs.children().get(i), count);
                }
            }
            case ListValues lists -> {
                addLists(lists, count);
                fill(field.getChildren().getFirst(), lists.items(), lists.start(count));
            }
        }
    }

    private void addLists(ListValues lists, int count) {
        int shortest = random.nextInt(2);
        int longest = pick(List.of(1, 3, 3, Math.max(3, 5000 / (count + 1))));
        for (int i = 0; i < count; i++) {
            int length = lists.validity().get(i) ? random.nextInt(shortest, longest + 1) : 0;
            lists.offsets().append(lists.offsets().last() + length);
        }
    }

    private LongSupplier numbers() {
        long[] last = {random.nextLong()};
        long first = last[0];
        int bits = 1 + random.nextInt(40);
        return switch (random.nextInt(6)) {
            case 0 -> () -> first;
            case 1 -> () -> last[0] = random.nextInt(50) == 0 ? random.nextLong() : last[0];
            case 2 -> () -> first * random.nextInt(20);
            case 3 -> () -> random.nextLong() >>> -bits;
            default -> random::nextLong;
        };
    }

    /// Keeps times and decimals in range, and dictionaries within their index.
    private static void addNumber(Field field, FixedValues values, long number) {
        long inRange = field.getDictionary() != null
                ? number % 1000
                : switch (field.getType()) {
                    case ArrowType.Date _, ArrowType.Time _, ArrowType.Timestamp _, ArrowType.Duration _ ->
                        number & 0xFFFFF;
                    default -> number;
                };
        if (Unsigned.isWidth(values.width())) {
            values.append(inRange);
        } else {
            byte[] bytes = ByteBuffer.allocate(values.width() + 8)
                    .order(LITTLE_ENDIAN)
                    .putLong(inRange)
                    .array();
            values.appendPlain(MemorySegment.ofArray(bytes), 0, 1);
        }
    }

    private static MemorySegment text(long seed, int mostWords) {
        var words = new SplittableRandom(seed);
        var text = new StringBuilder();
        repeat(
                words.nextInt(mostWords + 1),
                () -> text.append(WORDS.get(words.nextInt(WORDS.size())))
                        .append((char) (' ' + words.nextInt(3) * words.nextInt(40))));
        return MemorySegment.ofArray(text.toString().getBytes(UTF_8));
    }

    private static void repeat(int count, Runnable action) {
        for (int i = 0; i < count; i++) {
            action.run();
        }
    }
}
