package io.monodon.lance.index.scalar;

import com.google.protobuf.Timestamp;
import io.monodon.arrow.Batch;
import io.monodon.arrow.Batches;
import io.monodon.arrow.Layout;
import io.monodon.arrow.Slots;
import io.monodon.arrow.Utf8;
import io.monodon.arrow.Vectors;
import io.monodon.arrow.value.Boxing;
import io.monodon.arrow.value.ValueReader;
import io.monodon.arrow.value.ValueWriter;
import io.monodon.base.ErrorCode;
import io.monodon.base.Workers;
import io.monodon.lance.index.IndexKind;
import io.monodon.lance.index.IndexRequest;
import io.monodon.lance.index.SegmentBuild;
import io.monodon.lance.schema.LanceField;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/// Lance's Bloom filter index: for each zone, whether it has a null and a filter of its values' bytes.
final class BloomFilterIndex extends ZoneIndex<BloomFilterIndex.Members> {
    private static final String ITEMS = "number_of_items";
    private static final String PROBABILITY = "probability";
    private static final String ITEMS_KEY = "bloomfilter_item";
    private static final String PROBABILITY_KEY = "bloomfilter_probability";
    private static final double USUAL_PROBABILITY = 0.00057;
    private static final double LEAST_PROBABILITY = 1e-9;
    private static final Field HAS_NULL = Field.notNullable("has_null", ArrowType.Bool.INSTANCE);
    private static final Field FILTERS = Field.notNullable("bloom_filter_data", ArrowType.Binary.INSTANCE);

    BloomFilterIndex() {
        super(IndexKind.BLOOMFILTER, "lance.index.pb.BloomFilterIndexDetails", "bloomfilter.lance");
    }

    @Override
    int newestVersion() {
        return 0;
    }

    record Members(boolean nulls, BloomFilter filter) {}

    /// Lance fails a query on a filter of any other type.
    @Override
    @Nullable
    Field keyType(LanceField column) {
        ArrowType type = column.toArrow().getType();
        boolean hashed = switch (type.getTypeID()) {
            case Int, Utf8, LargeUtf8, Binary, LargeBinary, Date, Time, Timestamp -> true;
            case FloatingPoint -> Layout.width(type) > Short.BYTES;
            default -> false;
        };
        return hashed ? super.keyType(column) : null;
    }

    @Override
    List<Field> fields(Field key) {
        return List.of(HAS_NULL, FILTERS);
    }

    @Override
    Map<String, String> metadata(IndexRequest request) {
        return Map.of(
                ITEMS_KEY, Integer.toString(zoneRows(request)), PROBABILITY_KEY, Double.toString(probability(request)));
    }

    @Override
    Map<String, String> metadataKeys() {
        return Map.of(ITEMS, ITEMS_KEY, PROBABILITY, PROBABILITY_KEY);
    }

    @Override
    int zoneRows(IndexRequest request) {
        return request.findNumber(ITEMS, 1, Integer.MAX_VALUE).orElse(ZONE_ROWS);
    }

    private static double probability(IndexRequest request) {
        String text = request.parameters().getOrDefault(PROBABILITY, Double.toString(USUAL_PROBABILITY));
        double value = text.matches("\\d*\\.?\\d+([eE]-?\\d+)?") ? Double.parseDouble(text) : 0;
        if (value < LEAST_PROBABILITY || value >= 1) {
            throw ErrorCode.INVALID_INPUT.error(
                    "'%s' must be at least %s and below 1, not '%s'".formatted(PROBABILITY, LEAST_PROBABILITY, text));
        }
        return value;
    }

    @Override
    Batch summarize(Slots values, List<Run> runs, SegmentBuild build) {
        double probability = probability(build.request());
        byte[] data = values.data().asSlice(0, values.start(values.count())).toArray(ValueLayout.JAVA_BYTE);
        var hasNull = new @Nullable Object[runs.size()];
        var filters = new byte[runs.size()][];
        Workers.forEach(filters.length, zone -> {
            Run run = runs.get(zone);
            BloomFilter filter = BloomFilter.sized(run.to() - run.from(), probability);
            for (int row = run.from(); row < run.to(); row++) {
                if (!values.isNull(row)) {
                    filter.add(BloomFilter.hash(data, (int) values.start(row), (int) values.start(row + 1)));
                }
            }
            hasNull[zone] = values.nextNull(run.from(), run.to()) < run.to();
            filters[zone] = filter.encode();
        });
        BufferAllocator allocator = build.execution().allocator();
        return Batches.build(
                2,
                runs.size(),
                column -> column == 0
                        ? ValueWriter.vector(HAS_NULL, Arrays.asList(hasNull), allocator)
                        : Vectors.bytes(FILTERS, Arrays.asList(filters), allocator));
    }

    @Override
    Members summary(List<Slots> columns, int row, long length) {
        return new Members(
                Boolean.TRUE.equals(ValueReader.value(columns.get(0), row)),
                BloomFilter.decode(columns.get(1).bytes(row)));
    }

    @Override
    @Nullable
    Predicate<Members> mayHold(KeyRanges wanted, Field key) {
        List<Object> values = wanted.points();
        // NaNs are equal whatever their bits, so they have no one hash.
        if (values == null || values.contains(Double.NaN)) {
            return null;
        }
        long[] hashes = values.stream()
                .flatMap(value -> value instanceof Double real && real == 0 ? Stream.of(0.0, -0.0) : Stream.of(value))
                .mapToLong(value -> hash(value, Layout.width(key.getType())))
                .toArray();
        return zone -> (zone.nulls() && wanted.nulls()) || Arrays.stream(hashes).anyMatch(zone.filter()::mayHold);
    }

    private static long hash(Object value, int width) {
        byte[] bytes = switch (value) {
            case Double real when width == Float.BYTES -> littleEndian(Float.floatToIntBits(real.floatValue()), width);
            case Double real -> littleEndian(Double.doubleToLongBits(real), width);
            case Long whole -> littleEndian(whole, width);
            default -> Boxing.bytes(value);
        };
        return BloomFilter.hash(bytes, 0, bytes.length);
    }

    private static byte[] littleEndian(long bits, int width) {
        return MemorySegment.ofArray(new long[] {bits}).asSlice(0, width).toArray(ValueLayout.JAVA_BYTE);
    }
}
